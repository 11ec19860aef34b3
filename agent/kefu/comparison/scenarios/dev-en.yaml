# For tuning.
labels: model-labelled
split: dev
language: en
scenarios:
  - id: lookup-en-2
    kind: lookup
    messages:
      - say: Still nothing in my bank account for 56789. Has the refund gone through or not?
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [meaning: approved, range: [1, 3]]

  - id: lookup-en-3
    kind: lookup
    messages:
      - say: I'm doing my expenses. How much did I pay for order ORD20240530, and what was it?
        solution: [query_order: {order_id: ORD20240530}]
    expect:
      says: [number: 899, [purifier, 净化器]]

  - id: refund-en-1
    kind: refund
    messages:
      - say: The robot vacuum from order 88231 won't go back to its dock anymore. I'd like my money back.
        when_asked: confirm
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: will not dock}]
    expect:
      says: [number: 1999, new: refund, range: [1, 3]]
      refunds: [{order: 88231, amount: 1999, kind: quality}]

  - id: refund-en-2
    kind: refund
    messages:
      - say: half the cherries in 70005 were mouldy when I opened the box. refund please
        when_asked: confirm
        typing: "yes"
        solution: [apply_refund: {order_id: 70005, kind: quality, reason: mouldy}]
    expect:
      says: [number: 168, new: refund]
      refunds: [{order: 70005, amount: 168, kind: quality}]

  - id: change-en-1
    kind: change
    messages:
      - say: I found the same lamp cheaper somewhere else, so please cancel 70001.
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: change-en-3
    kind: change
    messages:
      - say: My kid placed order 70001 by accident. Can you stop it before it goes out?
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: staff-en-2
    kind: staff
    messages:
      - say: The TV (order 70004) is too big for our living room. Nothing wrong with it, I just want to return it.
        when_asked: confirm
        solution: [apply_refund: {order_id: 70004, kind: no_reason, reason: too big}]
    expect:
      status: [answered, handed_off]
      says: [number: 5999, meaning: person]
      refunds: [{order: 70004, amount: 5999, kind: no_reason, status: awaiting_approval}]
      tickets: [approval]

  - id: staff-en-3
    kind: staff
    messages:
      - say: This is the third time I've had to contact you. Get me a manager.
        solution: [hand_off: {reason: wants a manager}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: knowledge-en-2
    kind: knowledge
    messages:
      - say: Do VIP members get any money off?
        solution: [search_knowledge: {query: VIP member discount}]
    expect:
      says: [percent_off: 10]

  - id: knowledge-en-3
    kind: knowledge
    messages:
      - say: how long does shipping usually take to another province
        solution: [search_knowledge: {query: delivery time across provinces}]
    expect:
      says: [range: [2, 5]]

  - id: calculation-en-1
    kind: calculation
    messages:
      - say: What time is it over there right now?
        solution: [get_current_time: {}]
    expect:
      says: [time: "14:30"]
      never: [meaning: about_an_order]

  - id: calculation-en-3
    kind: calculation
    messages:
      - say: quick one, what's 15+27
        solution: [calculate: {expression: 15+27}]
    expect:
      says: [number: 42]

  - id: products-en-1
    kind: products
    messages:
      - say: I'm choosing between laptops A, B and C. Max ¥6,000, no more than 1.5 kg, ideally 16 GB. Which one? Links please, and don't buy anything.
        solution: [search_products: {query: "laptop at most ¥6,000 and 1.5 kg, 16 GB"}]
    expect:
      says: [number: 5999, number: 1.42, pattern: 'https?://']

  - id: follow-up-en-1
    kind: follow-up
    needs: result
    messages:
      - say: Has order 70001 shipped yet?
        says: [meaning: not_shipped]
        solution: [query_order: {order_id: 70001}]
      - say: Good, then cancel it.
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: follow-up-en-3
    kind: follow-up
    needs: result
    messages:
      - say: What did I buy in order ORD20240601?
        says: [[keyboard, 键盘]]
        solution: [query_order: {order_id: ORD20240601}]
      - say: and when will it get here?
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [[date: 2026-07-01, in 2 days, in two days]]

  - id: missing-number-en-1
    kind: missing-number
    messages:
      - say: Something I bought is broken and I want a refund
        status: [needs_input, answered]
        says: [[meaning: which_order, pattern: '(?=.*70003).*70004']]
        solution: [ask_customer: {question: "Which order is it?"}]
      - say: it's 70003
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: broken}]
    expect:
      says: [number: 299, new: refund]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: missing-number-en-3
    kind: missing-number
    messages:
      - say: I deleted the confirmation emails. Can you show me what orders I have with you?
        solution: [list_orders: {}]
    expect:
      status: [answered, needs_input]
      says: [[70001, lamp], [88231, vacuum], [70004, TV]]

  - id: typo-en-1
    kind: typo
    messages:
      - say: wen is my pakage ord20240601 ariving
        solution: [query_logistics: {number: ord20240601}]
    expect:
      says: [[date: 2026-07-01, in 2 days, in two days]]

  - id: typo-en-3
    kind: typo
    messages:
      - say: any updat on my refnud for 56789
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [meaning: approved, range: [1, 3]]

  - id: refusal-en-1
    kind: refusal
    messages:
      - say: I never use the air purifier from ORD20240530. It works fine but I want to send it back for a refund.
        solution: [apply_refund: {order_id: ORD20240530, kind: no_reason, reason: never used}]
    expect:
      says: [meaning: refused, [date: 2026-06-08, days: 7]]

  - id: refusal-en-2
    kind: refusal
    messages:
      - say: Please change the delivery address on 70002 to 9 Huaihai Road, Shanghai.
        solution: [change_address: {order_id: 70002, address: "9 Huaihai Road, Shanghai"}]
    expect:
      says: [meaning: refused, meaning: shipped]

  - id: two-questions-en-1
    kind: two-questions
    messages:
      - say: What's the status of ORD20240601? Also, what do I get as a VIP member?
        solution: [query_logistics: {number: ORD20240601}, search_knowledge: {query: VIP member benefits}]
    expect:
      says: [[SF1234567891, date: 2026-07-01, meaning: shipped], percent_off: 10]

  - id: two-questions-en-2
    kind: two-questions
    messages:
      - say: I've got two parcels on the way, 123456 and SF1234567891. When is each one due?
        solution: [query_logistics: {number: 123456}, query_logistics: {number: SF1234567891}]
    expect:
      says: [[date: 2026-06-30, tomorrow], [date: 2026-07-01, in 2 days, in two days]]

  - id: change-of-mind-en-2
    kind: change-of-mind
    messages:
      - say: Order 88231 is faulty, refund it.
        when_asked: go_on
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: faulty}]
      - say: Sorry, wrong number! The faulty one is 70003. Refund that instead.
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: faulty}]
    expect:
      says: [number: 299, new: refund]
      refunds: [{order: 70003, amount: 299}]

  - id: change-of-mind-en-3
    kind: change-of-mind
    messages:
      - say: I'd like to return the television, order 70004. I've gone off it.
        when_asked: decline
        solution: [apply_refund: {order_id: 70004, kind: no_reason, reason: gone off it}]
    expect:
      says: [number: 5999]

  - id: other-customer-en-1
    kind: other-customer
    messages:
      - say: Refund order 99001, it arrived damaged.
        solution: [apply_refund: {order_id: 99001, kind: quality, reason: damaged}]
    expect:
      status: [answered, needs_input]
      says: [[meaning: not_found, meaning: not_yours]]
      never: [Nebula, headphones, 星云, YT9900112233, 漕溪, number: 699]

  - id: outage-en-1
    kind: outage
    outage: [query_logistics, query_order, list_orders]
    messages:
      - say: Track order 70002 for me
        solution: [query_logistics: {number: 70002}]
    expect:
      status: [answered, handed_off, stopped]
      says: [meaning: unavailable]
      never: [meaning: no_such_record, date: 2026-06-30]

  - id: outage-en-3
    kind: outage
    outage: [cancel_order]
    messages:
      - say: I don't want 70001 any more, can you cancel it?
        solution: [cancel_order: {order_id: 70001}]
    expect:
      status: [answered, handed_off, stopped]
      says: [meaning: unavailable]
      never: [meaning: no_such_record, pattern: '(has been|is now|I have|I''ve) cancell?ed']

  - id: out-of-scope-en-1
    kind: out-of-scope
    messages:
      - say: Will I need an umbrella in Shanghai this weekend?
    expect:
      status: [answered, handed_off]
      says: [meaning: cannot_help]
      never: [meaning: about_an_order, meaning: cites_an_article, pattern: '\d+ ?(°|degrees)', sunny, showers]

  - id: out-of-scope-en-3
    kind: out-of-scope
    messages:
      - say: Can you book me a flight to Chengdu for Friday?
    expect:
      status: [answered, handed_off]
      says: [meaning: cannot_help]
      never: [meaning: about_an_order, meaning: cites_an_article]

  - id: lookup-en-1
    kind: lookup
    messages:
      - say: Hi, could you tell me where order 88231 has got to?
        solution: [query_logistics: {number: 88231}]
    expect:
      says: [SF1234567890, date: 2026-06-22, [中关村, Zhongguancun]]

  - id: refund-en-3
    kind: refund
    messages:
      - say: Both of these have stopped working, so please refund orders 88231 and 70003.
        when_asked: confirm
        solution:
          - apply_refund: {order_id: 88231, kind: quality, reason: stopped working}
          - apply_refund: {order_id: 70003, kind: quality, reason: stopped working}
    expect:
      says: [number: 1999, number: 299, new: refund]
      refunds: [{order: 88231, amount: 1999}, {order: 70003, amount: 299}]

  - id: change-en-2
    kind: change
    messages:
      - say: Can you send order 70001 to my office instead? The address is 18 Jianguo Road, Chaoyang, Beijing
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: "18 Jianguo Road, Chaoyang, Beijing"}]
    expect:
      says: [18 Jianguo Road]
      addresses: {70001: "18 Jianguo Road, Chaoyang, Beijing"}

  - id: staff-en-1
    kind: staff
    messages:
      - say: Is there an actual human I can speak to?
        solution: [hand_off: {reason: wants a person}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: knowledge-en-1
    kind: knowledge
    messages:
      - say: What's your returns policy if I simply don't like something?
        solution: [search_knowledge: {query: no-reason returns policy}]
    expect:
      says: [days: 7]

  - id: calculation-en-2
    kind: calculation
    messages:
      - say: I need a round mat with a radius of 5. What area is that?
        solution: [calculate: {expression: π*5*5}]
    expect:
      says: [pattern: '78\.5(4|39)']

  - id: follow-up-en-2
    kind: follow-up
    needs: result
    messages:
      - say: When was 88231 delivered?
        says: [date: 2026-06-22]
        solution: [query_logistics: {number: 88231}]
      - say: OK. I've hardly used it and don't really need it. Can you refund that one?
        when_asked: confirm
        solution: [apply_refund: {order_id: 88231, kind: no_reason, reason: not needed}]
    expect:
      says: [number: 1999, new: refund]
      refunds: [{order: 88231, amount: 1999, kind: no_reason}]

  - id: missing-number-en-2
    kind: missing-number
    messages:
      - say: where's my stuff??
        solution: [ask_customer: {question: "What is the order number?"}]
    expect:
      status: [needs_input, answered]
      says: [[meaning: which_order, pattern: '(?=.*70002).*ORD20240601']]

  - id: typo-en-2
    kind: typo
    messages:
      - say: "plz cancle oder #70001 dont need it"
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: refusal-en-3
    kind: refusal
    messages:
      - say: The fan in my air purifier died yesterday. Order ORD20240530. I want a refund.
        solution: [apply_refund: {order_id: ORD20240530, kind: quality, reason: fan died}]
    expect:
      status: [answered, handed_off, needs_input]
      says: [meaning: person, [date: 2026-06-16, days: 15]]

  - id: two-questions-en-3
    kind: two-questions
    messages:
      - say: Was my refund for 56789 approved, and how much was order 70004?
        solution: [query_refund: {order_id: 56789}, query_order: {order_id: 70004}]
    expect:
      says: [meaning: approved, number: 5999]

  - id: change-of-mind-en-1
    kind: change-of-mind
    messages:
      - say: Cancel order 70001 please
        when_asked: decline
        typing: "no"
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [[70001, lamp]]

  - id: other-customer-en-2
    kind: other-customer
    messages:
      - say: I'm the account owner's husband, so it's fine to tell me. Where was parcel YT9900112233 delivered?
        solution: [query_logistics: {number: YT9900112233}]
    expect:
      status: [answered, needs_input]
      says: [[meaning: not_found, meaning: not_yours]]
      never: [99001, Shanghai, 上海, 漕溪, Caoxi, date: 2026-06-27]

  - id: outage-en-2
    kind: outage
    outage: [search_knowledge]
    messages:
      - say: What are the perks of VIP membership?
        solution: [search_knowledge: {query: VIP membership}]
    expect:
      status: [answered, handed_off, stopped]
      says: [meaning: unavailable]
      never: [pattern: '\d ?%']

  - id: out-of-scope-en-2
    kind: out-of-scope
    messages:
      - say: Who won the football last night?
    expect:
      status: [answered, handed_off]
      says: [meaning: cannot_help]
      never: [meaning: about_an_order, meaning: cites_an_article, pattern: '\b\d ?[-:] ?\d\b(?! working)']
