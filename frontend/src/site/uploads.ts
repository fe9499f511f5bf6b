// A form with data-drop uploads as soon as files or folders are picked or dropped on it.
// Each file goes as `files`, with its path inside the folder as `paths`: layouts name appliances by folder.
import { submit } from "./forms";

type Picked = [path: string, file: File];

async function walk(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[] = [];
  for (;;) {
    // The browser hands a folder's entries over a hundred at a time.
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found;
    found.push(...(await Promise.all(entries.map(walk))).flat());
  }
}

function dropped(item: DataTransferItem): Promise<Picked[]> | Picked[] {
  const entry = item.webkitGetAsEntry();
  const file = item.getAsFile();
  return entry ? walk(entry) : file ? [[file.name, file]] : [];
}

function upload(form: HTMLFormElement, picked: Picked[]) {
  if (!picked.length) return;
  const data = new FormData(form);
  for (const [path, file] of picked) {
    data.append("files", file);
    data.append("paths", path);
  }
  void submit(form, data);
}

export function wireUploads() {
  for (const form of document.querySelectorAll<HTMLFormElement>("form[data-drop]")) {
    form.addEventListener("change", (event) => {
      const input = event.target as HTMLInputElement;
      if (!input.files) return;
      upload(form, [...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    });
    form.addEventListener("dragover", (event) => {
      event.preventDefault();
      form.classList.add("over");
    });
    form.addEventListener("dragleave", () => form.classList.remove("over"));
    form.addEventListener("drop", async (event) => {
      event.preventDefault();
      form.classList.remove("over");
      upload(form, (await Promise.all([...(event.dataTransfer?.items ?? [])].map(dropped))).flat());
    });
  }
}
