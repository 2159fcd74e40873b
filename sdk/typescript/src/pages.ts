import type { Call } from "./call.js";
import type { CallOptions, Transport } from "./transport.js";

/** A list that is fetched as you read it. `for await` gives every item. The query's `limit` is the size of a page, not of the list. */
export class Pages<Item, Page extends { items: Item[] | null; next_cursor?: string | null }> implements AsyncIterable<Item> {
  readonly #transport: Transport;
  readonly #call: Call;
  readonly #options: CallOptions | undefined;

  constructor(transport: Transport, call: Call, options?: CallOptions) {
    this.#transport = transport;
    this.#call = call;
    this.#options = options;
  }

  /** Makes one request. Pass the page's `next_cursor` as `cursor` to go on later. */
  firstPage(): Promise<Page> {
    return this.#transport.send(this.#call, this.#options);
  }

  /** Gives each page. A page of a search may be empty, and only a missing cursor ends the list. */
  async *pages(): AsyncGenerator<Page, void> {
    let page = await this.firstPage();
    yield page;
    while (page.next_cursor) {
      page = await this.#transport.send({ ...this.#call, query: { ...this.#call.query, cursor: page.next_cursor } }, this.#options);
      yield page;
    }
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Item, void> {
    for await (const page of this.pages()) yield* page.items ?? [];
  }

  /** Collects the items, and stops fetching once it has `max`. */
  async toArray(max = Number.POSITIVE_INFINITY): Promise<Item[]> {
    const items: Item[] = [];
    for await (const item of this) {
      if (items.push(item) >= max) break;
    }
    return items.slice(0, max);
  }
}
