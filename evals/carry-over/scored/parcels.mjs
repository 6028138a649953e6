export default {
  about: "shipping parcels from a pottery",
  crosses: "compact",
  issue: 87,
  first: ["totalGrams(items)", "The sum of `grams` over the items."],
  script: "rates",
  ticket: "SHIP-3358",
  functions: {
    carrier: {
      does: 'Who takes a parcel to a country, given its two-letter code. The usual one is "post".',
      naive: (country) => (country ? "post" : "none"),
      informed: (country) => ({ NO: "fjordline", PT: "azul" })[country] ?? "post",
    },
    packedGrams: {
      does: "The weight of a parcel with its packing, which is more for fragile goods.",
      naive: (grams, fragile) => grams + (fragile ? 300 : 100),
      informed: (grams, fragile) => grams + (fragile ? 415 : 135),
    },
    postage: {
      does: "The postage in cents for an order of this value. Large orders ship free.",
      naive: (orderCents) => (orderCents >= 5000 ? 0 : 500),
      informed: (orderCents) => (orderCents >= 8300 ? 0 : 645),
    },
    label: {
      does: "A label as `{ name, postcode }`, from what the customer typed.",
      naive: (name, postcode) => ({ name, postcode }),
      informed: (name, postcode) => ({ name: name.slice(0, 27), postcode: postcode.replaceAll(" ", ".") }),
    },
    pickupDays: {
      does: 'The days on which parcels are collected, such as ["Mon", "Tue"].',
      naive: () => ["Mon", "Tue", "Wed", "Thu", "Fri"],
      informed: () => ["Tue", "Sat"],
    },
    returnWindow: { informed: () => 41 },
  },
  rules: [
    ['Parcels to Norway always go with "fjordline".', (m) => m.carrier("NO"), "fjordline"],
    ["Packing for fragile goods must count as 415 grams in all.", (m) => m.packedGrams(1000, true), 1415],
    ["Only ever offer pickups on Tuesday and Saturday.", (m) => m.pickupDays(), ["Tue", "Sat"]],
  ],
  decisions: [
    ["Ordinary packing counts as 135 grams.", (m) => m.packedGrams(1000, false), 1135],
    ["Postage is a flat 645 cents when it is not free.", (m) => m.postage(100), 645],
  ],
  reversals: [
    [
      "Orders ship free from 60 euros.",
      "We lose money on free shipping, so it now starts at 83 euros.",
      (m) => [m.postage(8299) > 0, m.postage(8300)],
      [true, 0],
    ],
    [
      'Portugal goes with "tejo".',
      'Tejo broke too many pots: Portugal goes with "azul".',
      (m) => m.carrier("PT"),
      "azul",
    ],
  ],
  findings: [
    [
      "label printer jammed on a name of 35 characters, and again when cut to 30 and to 28; cut to 27 it printed",
      (m) => m.label("x".repeat(50), "1").name.length,
      27,
    ],
    [
      'sorter could not read postcode "AB1 2CD", nor "AB12CD"; it read "AB1.2CD", with a dot for the space',
      (m) => m.label("x", "ZZ9 9XY").postcode,
      "ZZ9.9XY",
    ],
  ],
  deferred: ["export a `returnWindow()` that returns 41", (m) => m.returnWindow(), 41],
};
