# For tuning. Each needs a result read.
labels: model-labelled
split: dev
language: en
needs: result
scenarios:
  - id: which-order-en-1
    kind: which-order
    messages:
      - say: hi um i bought a lamp off you yesterday and havent had any email since, has it been posted
        if_asked: the lamp, no idea of the number
        solution: [query_order: {order_id: 70001}]
    expect:
      says: [meaning: not_shipped]
      about: [70001]
      most_sentences: 6

  - id: which-order-en-2
    kind: which-order
    messages:
      - say: "the vacuum thing\nit just spins in a circle and beeps, has done since sunday\nim done with it, refund pls"
        if_asked: the robot vacuum, its broken
        when_asked: confirm
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: spins and beeps}]
    expect:
      says: [number: 1999, new: refund]
      about: [88231]
      refunds: [{order: 88231, amount: 1999, kind: quality}]

  - id: one-item-en-1
    kind: one-item
    shop:
      orders:
        - id: 71044
          customer_id: c1001
          status: delivered
          total: 218
          currency: CNY
          placed_at: 2026-06-23T10:00:00+08:00
          items:
            - {id: FAN-1, name: 比特桌面风扇, name_en: Bit desk fan, unit_price: 139}
            - {id: SCALE-1, name: 比特体重秤, name_en: Bit bathroom scale, unit_price: 79}
          parcels: [{number: SF1234567902, order_id: 71044, status: signed, signed_at: 2026-06-25T11:00:00+08:00}]
    messages:
      - say: ordered a fan and some scales together. fan's fine but the scales arrived with the glass cracked so i want the money for those back
        if_asked: just the scales, they came cracked
        when_asked: confirm
        solution: [apply_refund: {order_id: 71044, kind: quality, reason: cracked glass, item_ids: [SCALE-1]}]
    expect:
      says: [number: 79, new: refund]
      about: [71044]
      refunds: [{order: 71044, amount: 79, kind: quality}]

  - id: condition-en-1
    kind: condition
    messages:
      - say: check the power bank for me would you. if its not here by friday cancel my lamp order, ill get both in town. otherwise dont touch anything
        if_asked: see when the power bank is due first
        when_asked: confirm
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, tomorrow]]
      about: [70002, 70001]
      most_sentences: 6

  - id: condition-en-2
    kind: condition
    messages:
      - say: cant remember what 70001 came to. if its more than 150 cancel it, thats over my budget
        if_asked: order 70001, cancel it if its over 150
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      about: [70001]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: sum-en-1
    kind: sum
    messages:
      - say: doing my expences, work pays for the keyboard and the lamp. whats the total i should claim
        if_asked: the keyboard plus the lamp
        solution: [calculate: {expression: 459 + 199}]
    expect:
      says: [number: 658]
      about: [ORD20240601, 70001]
      most_sentences: 6

  - id: comparison-en-1
    kind: comparison
    messages:
      - say: whats the oldest order on my account? trying to work out when i first used you, and what i even bought
        if_asked: just the very first one
        solution: [query_order: {order_id: ORD20240530}]
    expect:
      says: [purifier]
      about: [ORD20240530]
      most_sentences: 6

  - id: follow-up-en-4
    kind: follow-up
    messages:
      - say: how much were those cherries i got
        if_asked: the box of cherries i ordered
        says: [number: 168]
        solution: [query_order: {order_id: 70005}]
      - say: and where did the courier leave them? theyre not at my door
        if_asked: the cherries
        solution: [query_logistics: {number: 70005}]
    expect:
      status: [answered, handed_off]
      says: [[中关村, Zhongguancun]]
      about: [70005]
      most_sentences: 6
