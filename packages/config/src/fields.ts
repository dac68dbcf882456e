import { z } from "zod";

export const httpUrl = z
  .url({ protocol: /^https?$/, error: "expected an http:// or https:// URL", abort: true })
  .refine((text) => {
    const { username, password } = new URL(text);
    return !username && !password;
  }, "a URL must not hold credentials: name them in a key that ends in _env");

/** The type of every key that ends in `_env`. */
export const envName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, "expected the name of an environment variable, not its value");

export const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "expected a header name");
