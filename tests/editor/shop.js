// A small folder that several tests start from.
export const heading = "input  orders\noutput dockets\n";

export const shop = {
  "structures/orders.structure": `format xml
orders {
  order 0..* {
    @id string
    customer string
    state string
    line 0..* { sku string; qty int32 }
  }
}
`,
  "structures/dockets.structure": `format json
dockets list {
  docket 0..* {
    id string
    customer 0..1 string
    region 0..1 string
    units 0..1 int32
  }
}
`,
  "structures/states.structure": "format csv\nrows list { row 0..* { code string; label string } }\n",
  "samples/orders.xml": `<orders>
<order id="A1"><customer>Mill</customer><state>OR</state><line><sku>bolt</sku><qty>2</qty></line><line><sku>nut</sku><qty>5</qty></line></order>
<order id="A2"><customer>Forge</customer><state>ZZ</state><line><sku>nail</sku><qty>9</qty></line></order>
</orders>
`,
  "samples/states.csv": "code,label\nOR,Oregon\nWA,Washington\n",
  "maps/dockets.map": `${heading}
# One docket for each order.
docket for order {
  id = @id   # as printed on the label
}
`,
};
