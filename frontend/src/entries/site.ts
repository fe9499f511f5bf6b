// What every page but the workbench loads.
import { wireForms } from "../site/forms";
import { wireHelpers } from "../site/helpers";
import { watchProgress } from "../site/progress";
import { wireUploads } from "../site/uploads";

wireForms();
wireUploads();
wireHelpers();
watchProgress();
