/** A video over a timeline. Positions are tenths of a second. */
import { div, el, write } from "../../workbench/dom";
import { clamp } from "../../workbench/ranges";
import type { Bench, MountViewer, Range, Unit, Viewer } from "../../workbench/types";
import { clock } from "./clock";

const SPEEDS = [1, 1.5, 2, 0.25, 0.5];
const TICKS = [10, 20, 50, 100, 300, 600, 3000, 6000, 36_000];

export class VideoViewer implements Viewer {
  private readonly video = el("video", { playsInline: true, preload: "auto" });
  private readonly ruler = el("div", { className: "ruler", role: "slider", ariaLabel: "Position", tabIndex: 0 });
  private readonly playhead = div("playhead");
  /** Lanes go in here. */
  readonly timeline = div("timeline", this.ruler, this.playhead);
  length = 0;
  onMove?: () => void;
  private readonly title = el("span", { className: "title", dir: "auto" });
  private readonly description = el("p", { className: "hint description", dir: "auto", tabIndex: 0 });
  private readonly time = el("span", { className: "time" });
  private readonly trouble = el("p", { className: "trouble", role: "alert", hidden: true });
  private stopAt = Infinity;

  constructor(host: HTMLElement, { keys, used }: Bench) {
    const { video, ruler } = this;
    const play = keys.button("Play", [" ", "P"], "Play or pause", () => this.toggle());
    const speed = keys.button("1×", ["S"], "Change the speed", () => {
      const next = SPEEDS[(SPEEDS.indexOf(video.playbackRate) + 1) % SPEEDS.length];
      video.playbackRate = video.defaultPlaybackRate = next;
      speed.firstChild!.textContent = `${next}×`;
    });
    const mute = keys.button("Mute", ["M"], "Turn the sound off or on", () => {
      mute.ariaPressed = String((video.muted = !video.muted));
    });
    keys.bind(["ArrowLeft", "ArrowRight"], "Go back or on by a second; with Shift, by a tenth", (event, on) =>
      this.seek(this.position + (on ? 1 : -1) * (event.shiftKey ? 1 : 10)),
    );
    keys.bind(["Home", "End"], "Go to the start or the end", (_, end) => this.seek(end * this.length));

    video.onclick = () => this.toggle();
    video.onplay =
      video.onpause =
      video.onemptied =
        ({ type }) => {
          play.firstChild!.textContent = video.paused ? "Play" : "Pause";
          if (type === "play") used("play");
          this.follow();
        };
    video.onerror = () => (this.trouble.hidden = false);
    ruler.onpointerdown = ruler.onpointermove = (event) => {
      if (event.type === "pointerdown") ruler.setPointerCapture(event.pointerId);
      if (ruler.hasPointerCapture(event.pointerId)) this.seek(this.positionAt(event));
    };
    this.trouble.append("The video could not be played. Reload the page, or skip this one.");
    host.dataset.zone = "panel";
    const bar = div("media-bar", play, this.time, this.title, speed, mute);
    host.append(div("screen", video, this.trouble), bar, this.timeline, this.description);
  }

  get position(): number {
    return this.video.ended ? this.length : Math.min(Math.round(this.video.currentTime * 10), this.length);
  }

  show({ content: { title = "", description = "" }, media = "", length }: Unit): void {
    this.length = length;
    this.trouble.hidden = true;
    if (media) this.video.src = media;
    write(this.title, title);
    write(this.description, description);
    this.description.hidden = !description;
    const step = TICKS.find((each) => length / each <= 8) ?? length;
    const ticks = Array.from({ length: Math.ceil(length / step - 0.6) }, (_, at) =>
      this.band([at * step, length], "tick", clock(at * step).slice(0, -2)),
    );
    this.ruler.replaceChildren(...ticks);
    Object.assign(this.ruler, { ariaValueMin: "0", ariaValueMax: String(length) });
    this.seek(0);
  }

  focus(): void {
    this.ruler.focus({ preventScroll: true });
  }

  positionAt({ clientX }: PointerEvent): number {
    const { left, width } = this.ruler.getBoundingClientRect();
    return clamp(Math.round(((clientX - left) / width) * this.length), 0, this.length);
  }

  /** An element that covers a range of a lane. */
  band([start, end]: Range, className: string, text = ""): HTMLElement {
    const element = div(className, text);
    element.style.left = `${(100 * start) / this.length}%`;
    element.style.width = `${(100 * (end - start)) / this.length}%`;
    return element;
  }

  seek(to: number): void {
    this.stopAt = Infinity;
    this.video.currentTime = clamp(to, 0, this.length) / 10;
    this.draw();
  }

  play([start, end]: Range): void {
    this.seek(start);
    this.stopAt = end;
    this.start();
  }

  private toggle(): void {
    this.stopAt = Infinity;
    if (this.video.paused) this.start();
    else this.video.pause();
  }

  private start(): void {
    // The promise fails if the video is paused or replaced at once, and real faults reach `onerror`.
    this.video.play().catch(() => {});
  }

  private follow(): void {
    if (this.position >= this.stopAt || !this.video.checkVisibility()) this.video.pause();
    this.draw();
    if (!this.video.paused) requestAnimationFrame(() => this.follow());
  }

  private draw(): void {
    const { position, length } = this;
    this.playhead.style.left = `${(100 * position) / length}%`;
    write(this.time, `${clock(position)} / ${clock(length)}`);
    Object.assign(this.ruler, { ariaValueNow: String(position), ariaValueText: clock(position) });
    this.onMove?.();
  }
}

export const mount: MountViewer = (host, bench) => new VideoViewer(host, bench);
