// One bundle per file in src/entries and styles/entries; code that several share is split off and loaded once.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const outdir = "frontend/static/cafed";
rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["frontend/src/entries/*.ts", "frontend/styles/entries/*.css"],
  outdir,
  entryNames: "[name]",
  chunkNames: "[name]-[hash]",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2024",
  metafile: true,
  logLevel: "warning",
});

// For the `preload` template tag: the files that each module needs before it can run.
const needs = (file) => [
  basename(file),
  ...metafile.outputs[file].imports
    .filter(({ kind }) => kind === "import-statement")
    .flatMap(({ path }) => needs(path)),
];
const modules = Object.entries(metafile.outputs)
  .filter(([, { entryPoint }]) => entryPoint?.endsWith(".ts"))
  .map(([file, { entryPoint }]) => [
    entryPoint.replace(/^frontend\/src\/|(\/index)?\.ts$/g, ""),
    [...new Set(needs(file))],
  ]);
writeFileSync(`${outdir}/imports.json`, JSON.stringify(Object.fromEntries(modules)));

// WhiteNoise serves these to browsers that accept gzip.
for (const name of readdirSync(outdir)) {
  writeFileSync(`${outdir}/${name}.gz`, gzipSync(readFileSync(`${outdir}/${name}`), { level: 9 }));
}
