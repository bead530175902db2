sources:
  - {name: core, entities: {}}

entities:
  - title: Client
    description: The clients of both systems as one, with the CRM's values first
    properties:
      - {name: id, type: integer, key: true}
      - {name: name}
      - {name: email}
      - {name: city}
      - {name: payment_days, type: integer}
    imports:
      - name: merged
        source: core
        from: crm_client
        joins: [{from: erp_debtor, as: erp, left: id, right: id, type: full}]
        mappings:
          id: {expression: '`id`.fillna(`erp.id`)'}
          name: {expression: '`name`.fillna(`erp.name`)'}
          city: {expression: '`city`.fillna(`erp.city`)'}
          payment_days: erp.payment_days
