import { useEffect, useState } from "preact/hooks";
import { Brand } from "../kit/brand.tsx";
import {
  ApiError,
  api,
  Button,
  Checkbox,
  ErrorNotice,
  Form,
  Notice,
  TextField,
  useAction,
} from "../kit/index.ts";
import {
  rememberedToken,
  rememberToken,
  type Session,
  session,
  wasRefused,
} from "../kit/session.ts";

const REFUSED = "That token was not accepted. It may be mistyped, expired or revoked.";

async function signIn(token: string, remember: boolean): Promise<void> {
  // Anything else cannot travel in a header, and fetch would report it as a network failure.
  if (!/^[!-~]+$/.test(token)) throw new Error(REFUSED);
  const [zone] = await api<Session["zone"][]>("/zones", { token }).catch((error) => {
    throw error instanceof ApiError && error.status === 401 ? new Error(REFUSED) : error;
  });
  if (!zone) throw new Error("This token cannot see the zone.");
  const { scopes } = await api<Pick<Session, "scopes">>("/user/tokens/verify", { token });
  if (remember) rememberToken(token);
  wasRefused.set(false);
  session.set({ token, scopes, zone });
}

export function SignIn() {
  const [remembered] = useState(rememberedToken);
  const [token, setToken] = useState(remembered ?? "");
  const [remember, setRemember] = useState(true);
  const submit = useAction(() => signIn(token.trim(), remember));
  const [resuming, setResuming] = useState(remembered !== null);

  useEffect(() => {
    document.title = "Sign in · Selvedge";
    if (resuming) submit.run().then(() => setResuming(false));
  }, []);

  if (resuming) return null;
  return (
    <main class="sign-in">
      <div class="card">
        <Brand />
        <h1>Sign in to your edge</h1>
        {wasRefused.get() && !submit.error && (
          <Notice tone="bad">Your token was revoked or has expired. Sign in with another.</Notice>
        )}
        <Form onSubmit={submit.run}>
          <TextField
            label="API token"
            hint="The admin token is printed at the first start, or set with SELVEDGE_TOKEN."
            type="password"
            autocomplete="current-password"
            required
            value={token}
            onChange={setToken}
          />
          <Checkbox
            label="Stay signed in while this tab is open"
            hint="Your site's scripts can read the token if you open the site in this same tab."
            checked={remember}
            onChange={setRemember}
          />
          <ErrorNotice error={submit.error} />
          <Button type="submit" variant="primary" busy={submit.pending}>
            Sign in
          </Button>
        </Form>
      </div>
    </main>
  );
}
