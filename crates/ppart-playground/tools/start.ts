// `npm start`: builds the site, and serves it until it is interrupted.

import { build, serve } from "./site.ts";

await build();
console.log(`The playground is at ${(await serve()).url}`);
