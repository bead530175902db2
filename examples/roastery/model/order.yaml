entities:
  - title: Order
    description: One row for each order, summed from its lines
    scd: 1
    effective: ordered_on
    properties:
      - {name: order_no, key: true}
      - {name: customer_id, type: integer}
      - {name: ordered_on, type: date}
      - {name: lines, type: integer}
      - {name: total, type: decimal}
    relationships:
      - {to: customer, role: buyer, via: [customer_id]}
    rules:
      - {name: is_no_test_order, check: '`total` > 0', action: reject}
    imports:
      - name: lines
        source: shop
        from: order_lines.csv
        mappings:
          customer_id: {column: customer_id, aggregate: min}
          ordered_on: {column: ordered_on, aggregate: min}
          lines: {column: sku, aggregate: count}
          total: {expression: '`quantity` * `unit_price`', aggregate: sum}
