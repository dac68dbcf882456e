import assert from "node:assert/strict";
import { copyFile, mkdir } from "node:fs/promises";
import { PAGE_REWRITES } from "@selvedge/contract/speed";
import { launchBrowser, sharedPath } from "@selvedge/testing";
import type { Page } from "playwright-core";
import { addScriptPage, useScriptPage } from "../../tests/apps/script-page.ts";
import { startWordPress, type WordPress } from "../../tests/apps/wordpress.ts";
import { median, repeat } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { difference, type Visit, visit } from "./phone.ts";

const PHOTOS = ["sunset-12mp-progressive.jpg", "nuthatch-12mp-baseline.jpg", "landscape-2mp.jpg"];

type Figure = "lcp" | "fcp" | "imageBytes";
const FIGURES: Record<Figure, [name: string, unit: string]> = {
  lcp: ["LCP", "ms"],
  fcp: ["first paint", "ms"],
  imageBytes: ["image bytes", "B"],
};

interface Subject {
  title: string;
  url: string;
  /** The most that each figure may be with the rewrites, as a share. Null only shows it. */
  goals: Partial<Record<Figure, number | null>>;
  use?(page: Page): Promise<void>;
}

/** The same photographs twice: as files that a page names, and through the media library. */
async function addPhotoPosts(site: WordPress): Promise<void> {
  await mkdir(`${site.root}/wp-content/uploads`, { recursive: true });
  for (const name of PHOTOS) {
    await copyFile(
      sharedPath("data/images/photos", name),
      `${site.root}/wp-content/uploads/${name}`,
    );
  }
  await site.php(`require 'wp-admin/includes/image.php';
    $posts = ['Files' => '', 'Library' => ''];
    foreach (${JSON.stringify(PHOTOS)} as $name) {
      $file = WP_CONTENT_DIR . "/uploads/$name";
      $id = wp_insert_attachment(['post_mime_type' => 'image/jpeg', 'post_title' => $name], $file);
      wp_update_attachment_metadata($id, wp_generate_attachment_metadata($id, $file));
      $images = ['Files' => '<img src="' . content_url("uploads/$name") . '" alt="">',
        'Library' => '<img src="' . wp_get_attachment_image_url($id, 'large') . "\\" class=\\"wp-image-$id\\" alt=\\"\\">"];
      foreach ($images as $title => $image) {
        $posts[$title] .= "<figure class=\\"wp-block-image\\">$image</figure><p>Seen from the bridge.</p>";
      }
    }
    foreach ($posts as $title => $content) {
      wp_insert_post(['post_title' => $title, 'post_status' => 'publish', 'post_content' => $content]);
    }`);
}

export async function measureLoading(rounds: number): Promise<void> {
  const [site, browser] = [await startWordPress(), await launchBrowser()];
  const set = (id: string, value: string) => site.api("PATCH", `Z/settings/${id}`, { value });

  async function visitWith(value: "on" | "off", { url, use }: Subject, isThrottled = true) {
    for (const { id } of PAGE_REWRITES) await set(id, value);
    // A change of settings makes each gateway read the vitals and measure the images again.
    await repeat(16, 8, async () => (await fetch(url)).bytes());
    const text = await (await fetch(url)).text();
    assert.equal(text.includes("/_edge/page/"), value === "on");
    return visit(browser, url, { isThrottled, use });
  }

  try {
    await addPhotoPosts(site);
    await set("web_vitals", "on");
    const subjects: Subject[] = [
      {
        title: "A WordPress post with camera photographs as plain <img> elements",
        url: `${site.url}/files/`,
        goals: { lcp: 0.5, imageBytes: 0.2 },
      },
      {
        title: "The same from the media library, where WordPress writes its own srcset",
        url: `${site.url}/library/`,
        goals: { lcp: null, imageBytes: null },
      },
      {
        title: "A WordPress page with jQuery, React and other scripts in its head",
        url: await addScriptPage(site),
        goals: { fcp: 0.5 },
        use: useScriptPage,
      },
    ];
    for (const subject of subjects) {
      // The first visit fills the edge's cache and reports the largest element.
      await visitWith("on", subject, false);
      const visits = { off: [] as Visit[], on: [] as Visit[] };
      for (let round = 0; round < rounds; round++) {
        for (const value of ["off", "on"] as const)
          visits[value].push(await visitWith(value, subject));
      }
      await report(subject, visits.off, visits.on);
    }
  } finally {
    await Promise.all([browser.close(), site.stop()]);
  }
}

async function report({ title, goals }: Subject, off: Visit[], on: Visit[]): Promise<void> {
  const medians = (key: Figure | "cls" | "errors") =>
    [off, on].map((visits) => median(visits.map((each) => each[key]))) as [number, number];
  section(title);
  for (const [key, goal] of Object.entries(goals) as [Figure, number | null][]) {
    const [[name, unit], [before, after]] = [FIGURES[key], medians(key)];
    figure(`${name}, rewrites off`, before, unit);
    figure(`${name}, rewrites on`, after, unit);
    if (goal === null) figure(`${name}, on ÷ off`, after / before, "×");
    else target(`${name}, on ÷ off`, after / before, { atMost: goal });
  }
  const [[shiftOff, shiftOn], [errorsOff, errorsOn]] = [medians("cls"), medians("errors")];
  figure("layout shift, rewrites off", shiftOff);
  target("layout shift, rewrites on", shiftOn, { atMost: Math.ceil(shiftOff * 1000) / 1000 }, "");
  target("new console errors", errorsOn - errorsOff, { atMost: 0 }, "");
  const [first, second] = [off, on].map((visits) => visits[0]?.screenshot) as [Buffer, Buffer];
  target(
    "mean difference of the screenshots' pixels",
    await difference(first, second),
    { atMost: 1 },
    "%",
  );
}
