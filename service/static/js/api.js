// The only way to the server: its /v1 API.

import { hasMessage, t } from "./i18n.js";
import { recall } from "./preferences.js";
import { sleep } from "./timing.js";
import { askTokenIfWilling } from "./token.js";

/** Refusals that may pass: a missing token, a timeout, a full server. */
const PASSING = [401, 403, 408, 429];
/** What a proxy's own answers mean, since they have no code. */
const PROXY_CODES = { 413: "large", 502: "unreachable", 503: "unreachable", 504: "unreachable" };

/** A problem of the server's, in the annotator's language. Its English `detail` is for programs. */
export function describe({ code, parameters = {} }) {
  const message = t(hasMessage(`error.${code}`) ? `error.${code}` : "error.fault", parameters);
  return parameters.line ? `${t("error.line", parameters)} ${message}` : message;
}

class RequestError extends Error {
  constructor(body, status = 0) {
    super(describe(body));
    this.body = body;
    /** Whether the same request is bound to fail again. */
    this.isFinal = status >= 400 && status < 500 && !PASSING.includes(status);
  }
}

async function send(method, path, options) {
  const { query = {}, json, form, keepalive, timeout } = options;
  const token = recall("token");
  const parameters = new URLSearchParams(
    Object.entries(query).filter(([, value]) => value != null),
  );
  const headers = {
    ...(json && { "Content-Type": "application/json" }),
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const body = json ? JSON.stringify(json) : form;
  const url = `v1/${path}${parameters.size ? "?" : ""}${parameters}`;
  const signal = timeout && AbortSignal.timeout(timeout);
  const response = await fetch(url, { method, headers, body, keepalive, signal }).catch(
    unreachable,
  );
  const { ok, status } = response;
  if (ok) return response;
  if (status === 401 && (await askTokenIfWilling())) return send(method, path, options);
  throw new RequestError(
    await response.json().catch(() => ({ code: PROXY_CODES[status] })),
    status,
  );
}

export function unreachable() {
  throw new RequestError({ code: "unreachable" });
}

/** `options` has a `query`, a `json` or `form` body, and a `timeout` in milliseconds. */
export async function request(method, path, options = {}) {
  return (await send(method, path, options)).json().catch(unreachable);
}

/** Tries again for as long as the failure may pass and the result `isWanted`. */
export async function persistently(attempt, isWanted) {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (error.isFinal !== false || !isWanted()) throw error;
      await sleep(500);
    }
  }
}

/** Posts a form, and yields each line of the answer as it arrives. */
export async function* jsonLines(path, form) {
  const response = await send("POST", path, { form });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** A link could not carry the token, so the file is fetched and then handed to the browser. */
export async function download(path, query) {
  const response = await send("GET", path, { query });
  const name = response.headers.get("Content-Disposition").split("UTF-8''")[1];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob().catch(unreachable));
  link.download = decodeURIComponent(name);
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}
