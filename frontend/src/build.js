// One bundle per file in src/entries and styles/entries; code that several share is split off and loaded once.
import { rmSync } from "node:fs";
import { build } from "esbuild";

const outdir = "frontend/static/cafed";
rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: ["frontend/src/entries/*.ts", "frontend/styles/entries/*.css"],
  outdir,
  entryNames: "[name]",
  chunkNames: "[name]-[hash]",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
