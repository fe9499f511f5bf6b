/** How the marks look on the curve. */
import type { Brush } from "../../viewers/curve/brush";
import { duration } from "../../viewers/curve/clock";
import { reading } from "../../viewers/curve/power";
import { clamp, subtract } from "../../workbench/ranges";
import type { Ranges } from "../../workbench/types";
import type { Editor } from "./editor";
import { compare } from "./feedback";

const BAR = 6;

function stretches(brush: Brush, ranges: Ranges, colour: string): void {
  brush.ink(colour, 0.26).bands(ranges).ink(colour).bands(ranges, 0, BAR);
}

function drawComparison(brush: Brush, editor: Editor, gold: Ranges): void {
  const { missed, extra } = compare(editor.marks.ranges, gold, editor.view.day.gaps);
  brush.ink("series-3", 0.2).bands(subtract(gold, missed));
  brush.ink("series-4", 0.45).bands(missed).ink("series-6", 0.35).bands(extra);
  brush
    .ink("series-3")
    .bands(gold, 0, BAR)
    .ink("series-2")
    .bands(editor.marks.ranges, BAR + 2, BAR);
  brush.ink("ink").captions(missed, "missed", 28).captions(extra, "extra", 28);
}

function drawThreshold(brush: Brush, { view, threshold }: Editor): void {
  const { pixel, box, context } = brush;
  const y = clamp(brush.y(view.power.depth(threshold.watts)), pixel, box.height - pixel);
  brush.ink("bad");
  context.fillRect(0, y - pixel, box.width, 2 * pixel);
  brush.text(reading(threshold.watts), box.width - 4 * pixel, y + (y < 24 * pixel ? 12 : -10) * pixel, "right");
}

export function drawMarks(brush: Brush, editor: Editor): void {
  const { marks, outline, caret, view } = editor;
  if (marks.gold) return drawComparison(brush, editor, marks.gold);
  stretches(brush, editor.shown, "series-2");
  brush.ink("series-2", 0.9);
  for (const edge of editor.shown.flat()) brush.rule(edge);
  if (marks.idle && !editor.shown.length)
    brush.ink("muted", 0.1).bands([view.range]).ink("ink").captions([view.range], "Idle all day", 24);
  if (outline) {
    const text = `${view.clock.span(outline)} · ${duration(outline[1] - outline[0])}`;
    const margin = 80 * brush.pixel;
    const middle = clamp(brush.x((outline[0] + outline[1]) / 2), margin, brush.box.width - margin);
    brush.ink("accent", 0.1).bands([outline]).ink("accent").rule(outline[0]).rule(outline[1]);
    brush.ink("ink").text(text, middle, 20 * brush.pixel);
  }
  if (caret !== null) brush.ink(editor.holding ? "series-6" : "ink").rule(caret, editor.holding ? 3 : 1);
  if (editor.tool === "threshold" && !marks.locked) drawThreshold(brush, editor);
}
