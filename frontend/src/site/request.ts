export interface Reply {
  ok: boolean;
  status: number;
  body: Record<string, unknown>;
}

const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

/** Calls the API as the signed-in user. It never rejects: a failure is a reply whose `detail` explains it. */
export function send(method: string, url: string, data?: FormData, onProgress?: (share: number) => void) {
  return new Promise<Reply>((resolve) => {
    // fetch cannot report the progress of an upload.
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.responseType = "json";
    request.setRequestHeader("Accept", "application/json");
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    request.onloadend = () => {
      const ok = request.status >= 200 && request.status < 300;
      const detail =
        request.status === 0
          ? "The server could not be reached. Nothing was lost; try again."
          : `The server answered ${request.status} ${request.statusText}. Try again.`;
      resolve({ ok, status: request.status, body: request.response ?? (ok ? {} : { detail }) });
    };
    request.send(data);
  });
}
