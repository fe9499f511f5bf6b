// Teaches the tools by having them used: each step ends when it has been done.
import { ENDING, LESSONS } from "../quick-start/lessons";
import { SAMPLE } from "../quick-start/sample";
import { CurveViewer } from "../viewers/curve";
import { makePaintable } from "../widgets/intervals";
import { Marks } from "../workbench/marks";
import { byId, oncePerFrame, write } from "../workbench/dom";
import { Keys } from "../workbench/keys";

const used = new Set<string>();
let step = 0;

const check = oncePerFrame(() => LESSONS[step]?.done(editor, used) && begin(step + 1));
const bench = { keys: new Keys(document.body), used: (tool: string) => used.add(tool), changed() {} };
const viewer = new CurveViewer(byId("stage"), bench, { week: true });
const editor = makePaintable(viewer, new Marks(bench.changed));

function begin(next: number): void {
  step = next;
  const lesson = LESSONS.at(step);
  lesson?.prepare?.(editor);
  used.clear();
  write(byId("lesson-title"), lesson ? `${step + 1} of ${LESSONS.length}: ${lesson.title}` : ENDING.title);
  write(byId("lesson-text"), (lesson ?? ENDING).text);
  Object.assign(byId("lesson-progress"), { max: LESSONS.length, value: step });
  byId("lesson-pass").hidden = !lesson;
  byId("lesson-end").hidden = Boolean(lesson);
  (lesson ? viewer : byId("lesson-end")).focus();
  editor.release();
}

viewer.layers.push((brush) => {
  const target = LESSONS.at(step)?.target;
  if (target)
    brush
      .ink("accent")
      .text("▼ here", brush.x((target[0] + target[1]) / 2) - 5 * brush.pixel, 40 * brush.pixel, "left");
});
viewer.show(SAMPLE);
viewer.view.on(["frame", "marks"], check);
byId("lesson-pass").onclick = () => begin(step + 1);
begin(0);
