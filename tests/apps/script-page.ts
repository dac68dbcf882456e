import { writeFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import type { WordPress } from "./wordpress.ts";

/** As plugins do: libraries in the head, and inline code that needs them. */
const PLUGIN = `<?php
add_action('wp_enqueue_scripts', function () {
  if (!is_page('scripts')) return;
  $libraries = ['jquery', 'jquery-ui-datepicker', 'lodash', 'moment', 'backbone', 'react', 'react-dom'];
  wp_register_script('widgets', false, $libraries);
  wp_enqueue_script('widgets');
  wp_add_inline_script('widgets', <<<'JS'
    jQuery(($) => {
      $("#ready").text("jQuery is ready");
      function Counter() {
        const [count, setCount] = React.useState(0);
        return React.createElement("button", { onClick: () => setCount(count + 1) }, "Count " + count);
      }
      ReactDOM.render(React.createElement(Counter), $("#app")[0]);
    });
    jQuery(window).on("load", () => jQuery("#loaded").text("The page has loaded"));
  JS);
});
`;

const CONTENT = `<p>${"Herons wait at the weir for most of the morning. ".repeat(12)}</p>
<p id="ready">…</p><p id="loaded">…</p><div id="app"></div>`;

/** Publishes a page with blocking scripts, jQuery and a React application, and gives its URL. */
export async function addScriptPage(site: WordPress): Promise<string> {
  await writeFile(`${site.root}/wp-content/mu-plugins/scripts.php`, PLUGIN);
  await site.php(`wp_insert_post(['post_type' => 'page', 'post_title' => 'Scripts',
    'post_status' => 'publish', 'post_content' => '${CONTENT}']);`);
  return `${site.url}/scripts/`;
}

/** Resolves once each of that page's scripts has been seen to work. */
export async function useScriptPage(page: Page): Promise<void> {
  await page.getByText("jQuery is ready").waitFor();
  await page.getByText("The page has loaded").waitFor();
  await page.getByRole("button", { name: "Count 0" }).click();
  await page.getByRole("button", { name: "Count 1" }).waitFor();
}
