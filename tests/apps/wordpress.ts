import { mkdir, rm, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import type { Page } from "playwright-core";
import { Host, OWNER, run } from "./servers.ts";

const configuration = (socket: string) => `<?php
define('DB_NAME', 'wordpress');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:${socket}');
define('DB_CHARSET', 'utf8mb4');
define('WP_DEFAULT_THEME', 'twentytwentyone');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
`;

/** What else WordPress, or a browser on its pages, would ask of other hosts. */
const OFFLINE_PLUGIN = `<?php
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_option_show_avatars', '__return_zero');
add_filter('should_load_remote_block_patterns', '__return_false');
remove_action('wp_head', 'print_emoji_detection_script', 7);
remove_action('embed_head', 'print_emoji_detection_script');
add_action('admin_init', function () {
  remove_action('admin_print_scripts', 'print_emoji_detection_script');
  foreach (['core', 'plugins', 'themes'] as $part) remove_action('admin_init', "_maybe_update_$part");
}, 0);
add_action('wp_dashboard_setup', fn() => remove_meta_box('dashboard_primary', 'dashboard', 'side'));
`;

export type WordPress = Awaited<ReturnType<typeof startWordPress>>;

/**
 * Debian's WordPress on Apache and MariaDB, installed through a Selvedge in front of it.
 *
 * @example
 * const site = await startWordPress();
 * await site.php("wp_insert_post(['post_title' => 'Hello', 'post_status' => 'publish']);");
 * await fetch(`${site.url}/hello/`);
 * await site.stop();
 */
export function startWordPress() {
  return Host.start(async (host) => {
    const root = host.path("www");
    const socket = await startDatabase(host);
    // Browsers keep a file for a tenth of its age, so new ones would be asked for by the clock.
    await run("cp", ["-rL", "--preserve=timestamps", "/usr/share/wordpress", root]);
    await rm(`${root}/.htaccess`, { force: true });
    await mkdir(`${root}/wp-content/mu-plugins`);
    await writeFile(`${root}/wp-content/mu-plugins/offline.php`, OFFLINE_PLUGIN);
    await writeFile(`${root}/wp-config.php`, configuration(socket));
    const origin = await host.apache(
      ["php*"],
      `DocumentRoot ${root}
      DirectoryIndex index.php
      FallbackResource /index.php
      AddHandler application/x-httpd-php .php
      php_admin_value upload_max_filesize 20M`,
    );
    const site = await host.selvedge(origin);

    /** Runs PHP inside WordPress, and gives what it prints. */
    async function php(code: string): Promise<string> {
      const load = `$_SERVER['HTTP_HOST'] = '${new URL(site.url).host}'; require 'wp-load.php';`;
      return (await run("php", ["-r", load + code], { cwd: root })).stdout;
    }

    // WordPress takes its own address from this request.
    const installed = await fetch(`${site.url}/wp-admin/install.php?step=2`, {
      method: "POST",
      body: new URLSearchParams({
        weblog_title: "Field notes",
        user_name: OWNER.name,
        admin_password: OWNER.password,
        admin_password2: OWNER.password,
        admin_email: "owner@example.com",
      }),
    });
    const outcome = await installed.text();
    if (!outcome.includes("Success!")) throw new Error(`WordPress did not install:\n${outcome}`);
    await php(`$wp_rewrite->set_permalink_structure('/%postname%/');
      delete_option('rewrite_rules');
      update_option('comment_previously_approved', 0);
      update_option('default_pingback_flag', 0);
      update_option('ping_sites', '');
      update_user_meta(1, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false]]);`);

    return {
      ...site,
      root,
      php,
      async signIn(page: Page): Promise<void> {
        await page.goto(`${site.url}/wp-login.php?redirect_to=/wp-admin/profile.php`);
        // The form takes the focus a moment after it loads.
        await page.locator("#user_login:focus").fill(OWNER.name);
        await page.fill("#user_pass", OWNER.password);
        await page.click("#wp-submit");
        await page.waitForURL("**/profile.php");
      },
    };
  });
}

async function startDatabase(host: Host): Promise<string> {
  const path = host.path("mariadb.sock");
  const data = host.path("mariadb");
  await mkdir(`${data}/wordpress`, { recursive: true });
  await host.serve({ path }, [
    "/usr/sbin/mariadbd",
    "--no-defaults",
    `--user=${userInfo().username}`,
    `--datadir=${data}`,
    `--socket=${path}`,
    "--skip-networking",
    "--skip-grant-tables",
    "--skip-innodb",
    "--default-storage-engine=MyISAM",
  ]);
  return path;
}
