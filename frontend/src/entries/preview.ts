import { preview } from "../editor/preview";
import { byId, readJson } from "../workbench/dom";

byId("preview").append(await preview(readJson("shown")));
