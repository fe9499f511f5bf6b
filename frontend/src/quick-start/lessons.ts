/** The steps of the quick start. They teach the tools alone, and nothing of what counts as active. */
import { subtract, total } from "../workbench/ranges";
import type { Editor } from "../widgets/intervals/editor";
import type { Range } from "../workbench/types";
import { USES } from "./sample";

export interface Lesson {
  title: string;
  text: string;
  /** The minutes to point at. */
  target?: Range;
  prepare?(editor: Editor): void;
  /** `used` holds the tools used since the step began. */
  done(editor: Editor, used: Set<string>): boolean;
}

const STRAY: Range = [150, 230];
const markedShare = ({ marks }: Editor, range: Range) => 1 - total(subtract([range], marks.ranges)) / total([range]);
const wholeDay = ({ view }: Editor) => view.frame(0, view.length);

export const LESSONS: Lesson[] = [
  {
    title: "Paint with the Pencil",
    text: "Drag across the block at 07:00. The ends snap to the steps in power, so you need not be exact. (By keyboard: ↓, Space, ↓, Space.)",
    target: USES.toaster,
    done: (editor) => markedShare(editor, USES.toaster) > 0.8,
  },
  {
    title: "Clear with the Eraser",
    text: "A stray mark has appeared at 02:30. Choose Eraser (E) and drag over it.",
    target: STRAY,
    prepare: (editor) => editor.paint("lesson", editor.stroked(STRAY, false)),
    done: (editor) => markedShare(editor, STRAY) < 0.2,
  },
  {
    title: "Mark a whole burst",
    text: "Choose Burst (B) and click the block at 11:30.",
    target: USES.cooker,
    done: (_, used) => used.has("burst"),
  },
  {
    title: "Zoom in",
    text: "Turn the wheel or pinch over the thin spike at 16:40, or drag across it with Zoom (Z), until you see its minutes.",
    target: USES.kettle,
    done: ({ view }) => view.span <= 240,
  },
  {
    title: "Mark all above a line",
    text: "Go back to the Whole day (0). Then choose Threshold (T) and drag the line to below the blocks.",
    done: (_, used) => used.has("threshold"),
  },
  {
    title: "See the small and the large",
    text: "Press Log scale (L). A draw of 3 W appears beside the 2,000 W spike.",
    prepare: wholeDay,
    done: (_, used) => used.has("log"),
  },
  {
    title: "Compare with other days",
    text: "Press a day in the week viewer (or 1 to 7) to lay it over the curve.",
    done: (_, used) => used.has("overlay"),
  },
];

export const ENDING = {
  title: "That is all",
  text: "In a job, Enter submits and brings the next day. If there is nothing to mark, press Idle all day (I) first. Ctrl+Z undoes, and ? lists every key.",
};
