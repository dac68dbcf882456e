import { join } from "node:path";
import type { Page } from "playwright-core";
import { freePort, Host, OWNER, run } from "./servers.ts";

const TOOLS = join(import.meta.dirname, "../../.toolchain/django/bin");

/** The blog in `django/`, with Django's own admin, on gunicorn behind a Selvedge. */
export function startDjango() {
  return Host.start(async (host) => {
    const env = {
      PYTHONPATH: join(import.meta.dirname, "django"),
      PYTHONDONTWRITEBYTECODE: "1",
      DJANGO_SETTINGS_MODULE: "blog.settings",
      DJANGO_SUPERUSER_USERNAME: OWNER.name,
      DJANGO_SUPERUSER_PASSWORD: OWNER.password,
      HOME: host.path(),
    };
    const options = { env, cwd: host.path() };
    const manage = (...args: string[]) => run(`${TOOLS}/django-admin`, args, options);
    await manage("migrate", "--run-syncdb");
    await manage("createsuperuser", "--no-input", "--email=owner@example.com");
    const port = await freePort();
    const gunicorn = [`${TOOLS}/gunicorn`, `--bind=127.0.0.1:${port}`, "--threads=4"];
    const application = "django.core.wsgi:get_wsgi_application()";
    await host.serve({ host: "127.0.0.1", port }, [...gunicorn, application], options);
    const edge = await host.selvedge(`http://127.0.0.1:${port}`);
    const site = { ...edge, url: edge.url.replace("127.0.0.1", "localhost") };
    return {
      ...site,
      async signIn(page: Page): Promise<void> {
        await page.goto(`${site.url}/admin/`);
        await page.fill("#id_username", OWNER.name);
        await page.fill("#id_password", OWNER.password);
        await page.click("[type=submit]");
        await page.waitForURL(`${site.url}/admin/`);
      },
    };
  });
}
