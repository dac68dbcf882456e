/** Cloudflare's `Cf-Resized` code and HTTP status for each way a transformation can fail. */
export const IMAGE_ERRORS = {
  badOptions: { code: 9401, status: 400 },
  originNotAllowed: { code: 9401, status: 403 },
  fileTooBig: { code: 9402, status: 413 },
  downloadCutOff: { code: 9402, status: 502 },
  loop: { code: 9403, status: 508 },
  sourceMissing: { code: 9404, status: 404 },
  sourceRefused: { code: 9419, status: 403 },
  dnsFailure: { code: 9407, status: 523 },
  /** The origin's own 4xx status replaces this one. */
  originClientError: { code: 9408, status: 400 },
  notAnImage: { code: 9412, status: 415 },
  imageTooLarge: { code: 9413, status: 403 },
  badRedirect: { code: 9420, status: 400 },
  tooManyRedirects: { code: 9421, status: 400 },
  originTimeout: { code: 9504, status: 524 },
  originUnreachable: { code: 9505, status: 502 },
  originServerError: { code: 9509, status: 502 },
  decodeFailed: { code: 9516, status: 422 },
  encodeFailed: { code: 9516, status: 500 },
  serviceUnavailable: { code: 9517, status: 502 },
  unsupportedFormat: { code: 9520, status: 415 },
  busy: { code: 9522, status: 503 },
  internal: { code: 9523, status: 500 },
} as const;

export type ImageErrorKind = keyof typeof IMAGE_ERRORS;

/** An `ImageError` as plain data, which survives RPC. */
export interface ImageFailure {
  ok: false;
  kind: ImageErrorKind;
  code: number;
  status: number;
  message: string;
}

/** A refusal or failure whose message is safe to show to a visitor. */
export class ImageError extends Error {
  override readonly name = "ImageError";
  readonly kind: ImageErrorKind;
  readonly code: number;
  readonly status: number;

  constructor(
    kind: ImageErrorKind,
    message: string,
    options: ErrorOptions & { status?: number } = {},
  ) {
    super(message, options);
    this.kind = kind;
    this.code = IMAGE_ERRORS[kind].code;
    this.status = options.status ?? IMAGE_ERRORS[kind].status;
  }

  toFailure(): ImageFailure {
    const { kind, code, status, message } = this;
    return { ok: false, kind, code, status, message };
  }
}

const MAX_QUOTED_LENGTH = 60;

/** Quotes a visitor's text for a message: short, printable ASCII, safe in a header. */
export function quote(text: string): string {
  const shown = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}...` : text;
  return `'${shown.replace(/[^ -~]|["\\]/g, "?")}'`;
}

export const badOptions = (message: string) => new ImageError("badOptions", message);
