entities:
  - title: Product
    description: What we roast, at its list price
    properties:
      - {name: sku, key: true}
      - {name: name}
      - {name: origin}
      - {name: grams, type: integer}
      - {name: price, type: decimal}
      - {name: price_per_kg, type: decimal, expression: '(`price` * 1000 / `grams`).round(2)'}
    rules:
      - {name: has_a_price, check: '`price` > 0', action: fail}
    imports:
      - name: price_list
        source: accounts
        from: prices.csv
        clear: true
        deduplicate: {order_by: [revision desc]}
        mappings:
          sku: {expression: '`Article`.str.upper()'}
          name: {expression: '`Text`.str.split(" / ").str[0]'}
          origin: {expression: '`Text`.str.split(" / ").str[1].fillna("Blend")'}
          grams: {expression: '`Pack`.str.removesuffix(" g")'}
