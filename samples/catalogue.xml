<?xml version="1.0" encoding="UTF-8"?>
<catalogue>
  <products>
    <product><sku>A10</sku><name>Wool scarf</name></product>
    <product><sku>A11</sku><name>Linen cap</name></product>
  </products>
  <inventory>
    <item><sku>B20</sku><count>3</count></item>
    <item><sku>A10</sku><count>8</count></item>
  </inventory>
</catalogue>
