// `npm run build`: builds the site.

import { build, site } from "./site.ts";

await build();
console.log(`The site is in ${site}`);
