import { readJson } from "../workbench/dom";
import { Session } from "../workbench/session";

void new Session(readJson("boot")).start();
