import { useEffect, useState } from "preact/hooks";
import { Brand } from "../kit/brand.tsx";
import {
  ApiError,
  api,
  Checkbox,
  Dialog,
  ErrorNotice,
  Form,
  fieldError,
  TextField,
  useAction,
} from "../kit/index.ts";
import {
  rememberedToken,
  rememberToken,
  type Session,
  session,
  signOut,
  wasRefused,
} from "../kit/session.ts";

const REFUSED = "That token was not accepted. It may be mistyped, expired or revoked.";
const ENDED = "Your token was revoked or has expired. Sign in with another.";

async function signIn(token: string, remember: boolean): Promise<void> {
  // Anything else cannot travel in a header, and fetch would report it as a network failure.
  if (!/^[!-~]+$/.test(token)) throw fieldError("token", REFUSED);
  const [zone] = await api<Session["zone"][]>("/zones", { token }).catch((error) => {
    throw error instanceof ApiError && error.status === 401 ? fieldError("token", REFUSED) : error;
  });
  if (!zone) throw new Error("This token cannot see the zone.");
  const { id, scopes, expires_on } = await api<Session>("/user/tokens/verify", { token });
  if (remember) rememberToken(token);
  wasRefused.set(false);
  session.set({ token, id, scopes, expires_on, zone });
}

export function SignIn() {
  const [remembered] = useState(rememberedToken);
  const resume = useAction(() => signIn(remembered ?? "", true));
  const [resuming, setResuming] = useState(remembered !== null);

  useEffect(() => {
    document.title = "Sign in · Selvedge";
    if (resuming) resume.run().then(() => setResuming(false));
  }, []);

  if (resuming) return null;
  return (
    <main class="sign-in">
      <div class="card">
        <Brand />
        <h1>Sign in to your edge</h1>
        <SignInForm initial={remembered ?? ""} cause={resume.error} />
      </div>
    </main>
  );
}

/** Stands over the page, so that what was typed there is kept. */
export const SignInAgain = () => (
  <Dialog title="Sign in again" onClose={signOut}>
    <SignInForm initial="" />
  </Dialog>
);

function SignInForm({ initial, cause }: { initial: string; cause?: Error }) {
  const [token, setToken] = useState(initial);
  const [remember, setRemember] = useState(true);
  const submit = useAction(() => signIn(token.trim(), remember));
  return (
    <>
      {!submit.error && <ErrorNotice error={wasRefused.get() ? new Error(ENDED) : cause} />}
      <Form action={submit} submit="Sign in">
        <TextField
          label="API token"
          path="token"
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
      </Form>
    </>
  );
}
