// Starts the Chromium that $CHROMIUM names, cut off from the network.

import { chromium } from "playwright-core";

export async function launch() {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  const open = async (options = {}) => {
    const page = await browser.newPage({ offline: true, viewport: { width: 1440, height: 860 }, ...options });
    // Only a hang should fail, never a busy machine.
    page.setDefaultTimeout(180_000);
    return page;
  };
  return { open, close: () => browser.close() };
}
