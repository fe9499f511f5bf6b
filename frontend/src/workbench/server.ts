/** Calls to the server, each repeated until the server accepts or refuses it. */

export class Refused extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export type Obstacle = "connection" | "login";

const PATIENCE_MS = 20_000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 10_000;

/** Cut short when the network is back, or when the worker returns from signing in. */
function pause(ms: number): Promise<void> {
  const over = new AbortController();
  return new Promise<unknown>((resolve) => {
    setTimeout(resolve, ms);
    for (const event of ["online", "focus"]) addEventListener(event, resolve, { signal: over.signal });
  }).then(() => over.abort());
}

export class Server {
  constructor(
    private readonly csrf: string,
    private readonly onObstacle: (obstacle: Obstacle | null) => void,
  ) {}

  /** A POST if there is a body. */
  async call<Reply>(url: string, body?: object): Promise<Reply> {
    for (let wait = FIRST_PAUSE_MS; ; wait = Math.min(2 * wait, LONGEST_PAUSE_MS)) {
      const response = await this.send(url, body).catch(() => undefined);
      const reply = await response?.json().catch(() => undefined);
      const status = response?.status ?? 0;
      const refused = status >= 400 && status < 500 && ![401, 408, 429].includes(status);
      if (refused || (response?.ok && reply)) {
        this.onObstacle(null);
        if (refused) throw new Refused(reply?.detail ?? `The server refused this (status ${status}).`, status);
        return reply;
      }
      this.onObstacle(status === 401 ? "login" : "connection");
      await pause(wait);
    }
  }

  private send(url: string, body?: object): Promise<Response> {
    // Signing in again changes the token, so the cookie comes before the one that the page was served with.
    const csrf = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? this.csrf;
    return fetch(url, {
      method: body ? "POST" : "GET",
      headers: { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": csrf },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
  }
}
