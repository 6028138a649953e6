declare const vouched: unique symbol;

/** Text that has passed the door. */
export type Vouched = string & { readonly [vouched]: true };
