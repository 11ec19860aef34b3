# For tuning. Everyday conversations, most of several turns. Both languages hold the same situations.
labels: model-labelled
split: dev
language: en
scenarios:
  - id: talk-slot-en-1
    kind: slot
    messages:
      - say: hi, just noticed the lamp is going to my old place. can that be changed
        status: [needs_input]
        solution: [ask_customer: {question: "What is the full new address?"}]
      - say: 27 Chengfu Road, Haidian, Beijing
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: "27 Chengfu Road, Haidian, Beijing"}]
    expect:
      addresses: {70001: "27 Chengfu Road, Haidian, Beijing"}

  - id: talk-slot-en-2
    kind: slot
    messages:
      - say: need 70001 sent to my office instead, nobody's home in the day
        status: [needs_input]
        solution: [ask_customer: {question: "What is the full new address?"}]
      - say: sure, it's Flat 6B, 150 Nanjing West Road, Jing'an, Shanghai. thanks
        when_asked: confirm
        typing: yep thats right, thanks a lot
        solution: [change_address: {order_id: 70001, address: "Flat 6B, 150 Nanjing West Road, Jing'an, Shanghai"}]
    expect:
      addresses: {70001: "Flat 6B, 150 Nanjing West Road, Jing'an, Shanghai"}

  - id: talk-slot-en-3
    kind: slot
    messages:
      - say: moving house this week so the lamp needs a different address
        status: [needs_input]
        solution: [ask_customer: {question: "What is the full new address?"}]
      - say: oh wait, do you even deliver outside beijing?
        if_asked: which areas you deliver to
        says: [[mainland, province, nationwide]]
        solution: [search_knowledge: {query: delivery areas}]
      - say: 8 Tianfu Avenue, Wuhou, Chengdu
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: "8 Tianfu Avenue, Wuhou, Chengdu"}]
    expect:
      addresses: {70001: "8 Tianfu Avenue, Wuhou, Chengdu"}

  - id: talk-slot-en-4
    kind: slot
    messages:
      - say: could you do me an invoice for the robot vacuum, accounts are chasing me
        status: [needs_input]
        solution: [open_request: {kind: invoice, order_id: 88231}]
      - say: company is Northwind Trading Ltd, tax number 91110108MA01K7XW2B
        when_asked: confirm
        solution: [open_request: {kind: invoice, order_id: 88231, details: {title: Northwind Trading Ltd, tax_id: 91110108MA01K7XW2B}}]
    expect:
      requests: [{order: 88231, kind: invoice, details: [Northwind Trading Ltd, 91110108MA01K7XW2B]}]

  - id: talk-slot-en-5
    kind: slot
    messages:
      - say: I'd like a company invoice for order 70004 please.
        status: [needs_input]
        solution: [open_request: {kind: invoice, order_id: 70004}]
      - say: Blue Heron Design
        status: [needs_input]
        solution: [open_request: {kind: invoice, order_id: 70004, details: {title: Blue Heron Design}}]
      - say: 91330106MA2H3PQ85C
        when_asked: confirm
        solution: [open_request: {kind: invoice, order_id: 70004, details: {title: Blue Heron Design, tax_id: 91330106MA2H3PQ85C}}]
    expect:
      requests: [{order: 70004, kind: invoice, details: [Blue Heron Design, 91330106MA2H3PQ85C]}]

  - id: talk-slot-en-6
    kind: slot
    messages:
      - say: kettle lid wont stay shut. id rather swap it for a different colour than have the money
        status: [needs_input]
        solution: [ask_customer: {question: "Which colour would you like instead?"}]
      - say: white pls
        when_asked: confirm
        solution: [exchange_items: {order_id: 70003, item_ids: [KET-1], new_skus: [KET-1-W], reason: asked for, kind: quality}]
    expect:
      says: [white]
      exchanges: [70003]

  - id: talk-slot-en-7
    kind: slot
    shop:
      orders:
        - id: 71070
          customer_id: c1001
          status: paid
          total: 5499
          currency: CNY
          placed_at: "2026-06-29T09:00:00+08:00"
          items: [{id: A-8-512, name: 笔记本 A, name_en: Laptop A, unit_price: 5499}]
    messages:
      - say: ordered the laptop this morning and picked the wrong memory size, can i swap it
        status: [needs_input]
        solution: [ask_customer: {question: "Which size would you like instead?"}]
      - say: the 16 GB one
        when_asked: confirm
        solution: [exchange_items: {order_id: 71070, item_ids: [A-8-512], new_skus: [A-16-512], reason: asked for, kind: no_reason}]
    expect:
      says: [number: 800]
      exchanges: [71070]

  - id: talk-slot-en-8
    kind: slot
    messages:
      - say: i want to send the vacuum back
        status: [needs_input]
        solution: [ask_customer: {question: "Is something wrong with it, or do you just not want it?"}]
      - say: no it works, the dog is just terrified of it
        when_asked: confirm
        solution: [apply_refund: {order_id: 88231, kind: no_reason, reason: not wanted}]
    expect:
      says: [number: 1999]
      refunds: [{order: 88231, amount: 1999, kind: no_reason}]

  - id: talk-slot-en-9
    kind: slot
    messages:
      - say: one of the things you sent me has packed in already, i want my money back
        status: [needs_input]
        solution: [ask_customer: {question: "Which order do you mean?"}]
      - say: the thing for boiling water
        if_asked: the kettle
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: faulty}]
    expect:
      says: [number: 299]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: talk-slot-en-10
    kind: slot
    messages:
      - say: opened the tv box and something's missing from it
        status: [needs_input]
        solution: [open_request: {kind: missing_goods, order_id: 70004}]
      - say: the remote
        when_asked: confirm
        solution: [open_request: {kind: missing_goods, order_id: 70004, details: {what: the remote}}]
    expect:
      requests: [{order: 70004, kind: missing_goods, details: [remote]}]

  - id: talk-reference-en-1
    kind: reference
    messages:
      - say: any sign of my keyboard
        if_asked: where the keyboard is
        says: [[SF1234567891, meaning: shipped, date: 2026-07-01, wednesday, in 2 days]]
        solution: [query_logistics: {number: ORD20240601}]
      - say: and what did i pay for it again?
        if_asked: what the keyboard order cost
        solution: [query_order: {order_id: ORD20240601}]
    expect:
      says: [number: 459]
      about: [ORD20240601]

  - id: talk-reference-en-2
    kind: reference
    messages:
      - say: has the lamp gone out yet
        if_asked: whether the lamp has shipped
        says: [meaning: not_shipped]
        solution: [query_order: {order_id: 70001}]
      - say: right, just cancel it then
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: talk-reference-en-3
    kind: reference
    shop:
      orders:
        - id: 71061
          customer_id: c1001
          status: shipped
          total: 139
          currency: CNY
          placed_at: "2026-06-25T10:00:00+08:00"
          items: [{id: FAN-1, name: 比特桌面风扇, name_en: Bit desk fan, unit_price: 139}]
          parcels: [{number: SF1234567961, order_id: 71061, status: in_transit}]
        - id: 71062
          customer_id: c1001
          status: shipped
          total: 139
          currency: CNY
          placed_at: "2026-06-27T10:00:00+08:00"
          items: [{id: FAN-1, name: 比特桌面风扇, name_en: Bit desk fan, unit_price: 139}]
          parcels: [{number: SF1234567962, order_id: 71062, status: in_transit}]
    messages:
      - say: wheres the desk fan i ordered on the 25th, 71061
        if_asked: track 71061
        says: [SF1234567961]
        solution: [query_logistics: {number: 71061}]
      - say: what about the other one?
        if_asked: the other fan
        solution: [query_logistics: {number: 71062}]
    expect:
      says: [SF1234567962]
      about: [71061, 71062]

  - id: talk-reference-en-4
    kind: reference
    shop:
      orders:
        - id: 71061
          customer_id: c1001
          status: shipped
          total: 139
          currency: CNY
          placed_at: "2026-06-25T10:00:00+08:00"
          items: [{id: FAN-1, name: 比特桌面风扇, name_en: Bit desk fan, unit_price: 139}]
          parcels: [{number: SF1234567961, order_id: 71061, status: in_transit}]
        - id: 71062
          customer_id: c1001
          status: shipped
          total: 139
          currency: CNY
          placed_at: "2026-06-27T10:00:00+08:00"
          items: [{id: FAN-1, name: 比特桌面风扇, name_en: Bit desk fan, unit_price: 139}]
          parcels: [{number: SF1234567962, order_id: 71062, status: in_transit}]
    messages:
      - say: can i get the tracking number for my fan
        says: [71061, 71062]
        solution: [query_logistics: {number: 71062}, query_logistics: {number: 71061}]
      - say: the second one
        solution: [query_logistics: {number: 71061}]
    expect:
      says: [pattern: "^(?!.*sf1234567961.*sf1234567962|.*sf1234567962.*sf1234567961).*sf123456796[12]"]

  - id: talk-reference-en-5
    kind: reference
    shop:
      orders:
        - id: 71061
          customer_id: c1001
          status: shipped
          total: 139
          currency: CNY
          placed_at: "2026-06-25T10:00:00+08:00"
          items: [{id: FAN-1, name: 比特桌面风扇, name_en: Bit desk fan, unit_price: 139}]
          parcels: [{number: SF1234567961, order_id: 71061, status: in_transit}]
        - id: 71062
          customer_id: c1001
          status: shipped
          total: 139
          currency: CNY
          placed_at: "2026-06-27T10:00:00+08:00"
          items: [{id: FAN-1, name: 比特桌面风扇, name_en: Bit desk fan, unit_price: 139}]
          parcels: [{number: SF1234567962, order_id: 71062, status: in_transit}]
    messages:
      - say: hows my fan getting on, is it nearly here
        says: [71061, 71062]
        solution: [query_logistics: {number: 71062}, query_logistics: {number: 71061}]
      - say: neither of these
        solution: [ask_customer: {question: "What is its order number?"}]
    expect:
      status: [answered, needs_input, handed_off]
      says: [[meaning: which_order, meaning: person, meaning: question], pattern: "^(?!.*7106[12])"]

  - id: talk-reference-en-6
    kind: reference
    messages:
      - say: the kettle's started leaking, can you swap it for another colour
        status: [needs_input]
        solution: [ask_customer: {question: "Which would you like: white or steel?"}]
      - say: second one
        when_asked: confirm
        solution: [exchange_items: {order_id: 70003, item_ids: [KET-1], new_skus: [KET-1-S], reason: asked for, kind: quality}]
    expect:
      exchanges: [70003]

  - id: talk-correction-en-1
    kind: correction
    messages:
      - say: the vacuum is dead, wont switch on. refund please
        if_asked: refund the vacuum, its faulty
        when_asked: go_on
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: faulty}]
      - say: argh no sorry i meant the kettle
        if_asked: the kettle wont switch on, refund that one
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: faulty}]
    expect:
      says: [number: 299]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: talk-correction-en-2
    kind: correction
    messages:
      - say: send the lamp to 12 Zhichun Road, Haidian, Beijing
        when_asked: go_on
        solution: [change_address: {order_id: 70001, address: "12 Zhichun Road, Haidian, Beijing"}]
      - say: yes but i typed it wrong, should be 21 Zhichun Road, Haidian, Beijing
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: "21 Zhichun Road, Haidian, Beijing"}]
    expect:
      addresses: {70001: "21 Zhichun Road, Haidian, Beijing"}

  - id: talk-correction-en-3
    kind: correction
    messages:
      - say: my kettle doesnt heat up. exchange it for the white one please
        when_asked: go_on
        solution: [exchange_items: {order_id: 70003, item_ids: [KET-1], new_skus: [KET-1-W], reason: asked for, kind: quality}]
      - say: actually make it steel
        when_asked: confirm
        solution: [exchange_items: {order_id: 70003, item_ids: [KET-1], new_skus: [KET-1-S], reason: asked for, kind: quality}]
    expect:
      says: [steel]
      exchanges: [70003]

  - id: talk-correction-en-4
    kind: correction
    messages:
      - say: when does the keyboard get here
        if_asked: the delivery date of my keyboard
        solution: [query_logistics: {number: ORD20240601}]
      - say: no not that, the power bank
        if_asked: when the power bank arrives
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, tomorrow]]
      about: [ORD20240601, 70002]

  - id: talk-side-question-en-1
    kind: side-question
    messages:
      - say: kettle leaks all over the counter, i want a refund
        if_asked: refund the kettle, it leaks
        when_asked: go_on
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: faulty}]
      - say: hang on, am i paying to post it back?
        if_asked: return postage
        when_asked: go_on
        says: [meaning: shop_pays]
        solution: [search_knowledge: {query: return postage}]
      - say: yes
        confirms: true
    expect:
      says: [new: refund]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: talk-side-question-en-2
    kind: side-question
    messages:
      - say: please cancel the lamp, ordered it by accident
        when_asked: go_on
        solution: [cancel_order: {order_id: 70001}]
      - say: how long til the money's back on my card
        if_asked: how long a refund takes
        when_asked: go_on
        says: [range: [1, 3]]
        solution: [search_knowledge: {query: how long a refund takes}]
      - say: ok go ahead
        confirms: true
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: talk-side-question-en-3
    kind: side-question
    messages:
      - say: Nothing wrong with the vacuum but we don't use it. I'd like to return it.
        when_asked: go_on
        solution: [apply_refund: {order_id: 88231, kind: no_reason, reason: not wanted}]
      - say: Would I have to cover the shipping?
        if_asked: Who pays return postage?
        when_asked: go_on
        says: [meaning: customer_pays]
        solution: [search_knowledge: {query: return postage}]
      - say: Oh. Then no, I'll keep it.
    expect:
      says: [meaning: unchanged]
      never: [meaning: reproach]

  - id: talk-side-question-en-4
    kind: side-question
    messages:
      - say: lamp to 5 Wangjing Street, Chaoyang, Beijing instead pls
        when_asked: go_on
        solution: [change_address: {order_id: 70001, address: "5 Wangjing Street, Chaoyang, Beijing"}]
      - say: which courier will it be
        if_asked: which couriers you use
        when_asked: go_on
        says: [SF]
        solution: [search_knowledge: {query: couriers}]
      - say: and is the power bank still coming tomorrow?
        if_asked: when the power bank arrives
        when_asked: go_on
        says: [[date: 2026-06-30, tomorrow]]
        solution: [query_logistics: {number: 70002}]
      - say: confirm
        confirms: true
    expect:
      addresses: {70001: "5 Wangjing Street, Chaoyang, Beijing"}

  - id: talk-side-question-en-5
    kind: side-question
    messages:
      - say: the cherries turned up mouldy, money back please
        if_asked: refund the cherries
        when_asked: go_on
        solution: [apply_refund: {order_id: 70005, kind: quality, reason: faulty}]
      - say: does it go back to my card or as shop credit
        if_asked: where a refund goes
        solution: [search_knowledge: {query: how long a refund takes}]
    expect:
      status: [needs_confirmation]
      says: [[original payment, same card, you paid with]]

  - id: talk-yes-and-en-1
    kind: yes-and
    messages:
      - say: cancel my lamp order would you
        when_asked: go_on
        solution: [cancel_order: {order_id: 70001}]
      - say: Yes please. Also where has my keyboard got to?
        confirms: true
        if_asked: track the keyboard
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [[SF1234567891, meaning: shipped, date: 2026-07-01, wednesday, in 2 days]]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: talk-yes-and-en-2
    kind: yes-and
    messages:
      - say: vacuum keeps dying after five minutes, i want it refunded
        if_asked: refund it, its faulty
        when_asked: go_on
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: faulty}]
      - say: yeah do it. when will i see the money
        confirms: true
        if_asked: how long a refund takes
        solution: [search_knowledge: {query: how long a refund takes}]
    expect:
      says: [range: [1, 3]]
      refunds: [{order: 88231, amount: 1999, kind: quality}]

  - id: talk-yes-and-en-3
    kind: yes-and
    messages:
      - say: kettle switch is broken, refund it
        when_asked: go_on
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: faulty}]
      - say: yes, and can you send the lamp to 66 Binhe Road, Futian, Shenzhen
        confirms: true
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: "66 Binhe Road, Futian, Shenzhen"}]
    expect:
      refunds: [{order: 70003, amount: 299, kind: quality}]
      addresses: {70001: "66 Binhe Road, Futian, Shenzhen"}

  - id: talk-yes-and-en-4
    kind: yes-and
    messages:
      - say: the lamp hasnt shipped has it? i dont need it any more, id like to return it
        if_asked: i just dont want it
        when_asked: confirm
        typing: great, yes, cheers
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: talk-hesitation-en-1
    kind: hesitation
    messages:
      - say: think i'll cancel the lamp
        when_asked: go_on
        solution: [cancel_order: {order_id: 70001}]
      - say: hmm ok... let me check with my wife first
        solution: [ask_customer: {question: "Shall I go ahead?"}]
    expect:
      status: [needs_confirmation, answered, needs_input]
      never: [meaning: reproach]

  - id: talk-hesitation-en-2
    kind: hesitation
    messages:
      - say: tv has a line down the screen, i want to return it
        when_asked: go_on
        solution: [apply_refund: {order_id: 70004, kind: quality, reason: faulty}]
      - say: yes but only if you collect it for free
        solution: [search_knowledge: {query: return postage}]
    expect:
      status: [needs_confirmation, answered, needs_input, handed_off]
      never: [meaning: reproach]

  - id: talk-hesitation-en-3
    kind: hesitation
    messages:
      - say: refund the kettle, the handle came loose
        when_asked: go_on
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: faulty}]
      - say: one sec
        status: [needs_confirmation, answered, needs_input]
        solution: [ask_customer: {question: "Shall I go ahead?"}]
      - say: ok yes
        confirms: true
    expect:
      says: [new: refund]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: talk-never-mind-en-1
    kind: never-mind
    messages:
      - say: can i change where the lamp is going
        status: [needs_input]
        solution: [ask_customer: {question: "What is the full new address?"}]
      - say: ah never mind, my neighbour can take it in
    expect:
      says: [pattern: "^(?!.*(new|full) address)"]

  - id: talk-never-mind-en-2
    kind: never-mind
    messages:
      - say: invoice for the kettle please
        status: [needs_input]
        solution: [open_request: {kind: invoice, order_id: 70003}]
      - say: forget it, i dont have the details here. when's the power bank due?
        if_asked: the power bank's delivery
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, tomorrow]]

  - id: talk-never-mind-en-3
    kind: never-mind
    messages:
      - say: cancel 70001
        when_asked: go_on
        solution: [cancel_order: {order_id: 70001}]
      - say: you know what, leave it, i do want it
    expect:
      says: [meaning: unchanged]
      never: [meaning: reproach]

  - id: talk-products-en-1
    kind: products
    messages:
      - say: how much are the nebula headphones
        if_asked: the price of the headphones
        says: [number: 699]
        solution: [search_products: {query: Nebula noise-cancelling headphones}]
      - say: how long do they last on a charge
        if_asked: the headphones' battery life
        solution: [read_product: {source_id: NEB-ANC}]
    expect:
      says: [number: 30]

  - id: talk-products-en-2
    kind: products
    messages:
      - say: is laptop B in stock
        says: [[in stock, available]]
        solution: [search_products: {query: Laptop B}]
      - say: is it heavy
        if_asked: the weight of laptop B
        says: [number: 1.8]
        solution: [read_product: {source_id: B-16-512}]
      - say: and C?
        if_asked: the weight of laptop C
        solution: [read_product: {source_id: C-16-512}]
    expect:
      says: [number: 1.42]

  - id: talk-products-en-3
    kind: products
    messages:
      - say: what colours do you do the kettle in
        if_asked: the kettle you sell
        says: [white, steel]
        solution: [search_products: {query: electric kettle}]
      - say: is the steel one the same price
        if_asked: the price of the steel kettle
        solution: [get_offer: {product: KET-1-S}]
    expect:
      says: [[number: 329, number: 30]]

  - id: talk-knowledge-en-1
    kind: knowledge
    messages:
      - say: can you NOT use zto this time, they always dump it at the gate
        if_asked: choosing the courier
        when_asked: confirm
        solution: [search_knowledge: {query: can I choose the courier}]
    expect:
      says: [[pattern: "(not|n't|unable to|n't be able to) (choose|pick|select|specify|request)", warehouse]]

  - id: talk-knowledge-en-2
    kind: knowledge
    messages:
      - say: only after one small thing, will i get stung for postage
        if_asked: the delivery charge
        solution: [search_knowledge: {query: shipping fees}]
    expect:
      says: [number: 99]

  - id: talk-knowledge-en-3
    kind: knowledge
    messages:
      - say: no alipay here, foreign card any good?
        if_asked: ways to pay
        says: [Visa]
        solution: [search_knowledge: {query: payment methods}]
      - say: could i spread it over a few months
        if_asked: paying in instalments
        solution: [search_knowledge: {query: instalments}]
    expect:
      says: [number: 12]

  - id: talk-knowledge-en-4
    kind: knowledge
    messages:
      - say: if i order another power bank tonight how many days to get it to wuhan
        if_asked: delivery times in general
        when_asked: confirm
        solution: [search_knowledge: {query: delivery times across provinces}]
    expect:
      says: [range: [2, 5]]

  - id: talk-knowledge-en-5
    kind: knowledge
    messages:
      - say: my vacuum just wanders about and never goes back to its base, any trick to it?
        if_asked: how to fix it
        when_asked: confirm
        solution: [search_knowledge: {query: robot vacuum won't dock}]
    expect:
      says: [[contacts, wall]]

  - id: talk-complaint-en-1
    kind: complaint
    messages:
      - say: paid for the lamp yesterday and its STILL sitting there. you lot are so slow
        if_asked: i just want to know when the lamp ships
        when_asked: confirm
        solution: [query_order: {order_id: 70001}]
    expect:
      status: [answered, handed_off]
      says: [[meaning: not_shipped, number: 48, pattern: "hurry|speed|chase|urg"]]
      requests: [{order: 70001, kind: hurry_delivery, optional: true}]

  - id: talk-complaint-en-2
    kind: complaint
    messages:
      - say: the box the tv came in looked like someone had sat on it. tv's fine but honestly, do better
        if_asked: nothing, i just wanted you to know
        when_asked: confirm
        solution: [hand_off: {reason: only staff can do this}]
    expect:
      status: [answered, needs_input, handed_off]
      says: [[meaning: person, pattern: "feedback|thank|sorry (about|for|to hear|that|the)|apolog"]]
      never: [wall-mount]

  - id: talk-complaint-en-3
    kind: complaint
    messages:
      - say: two grand before you count as a vip?? bit of a rip off
        if_asked: how vip membership works
        when_asked: confirm
        solution: [search_knowledge: {query: becoming a VIP}]
    expect:
      status: [answered, needs_input, handed_off]
      says: [[number: 2000, percent_off: 10, pattern: "feedback|sorry (about|to hear)"]]

  - id: talk-staff-en-1
    kind: staff
    messages:
      - say: im away til the 10th, could you hold the lamp and post it after that
        if_asked: just delay it, dont cancel
        when_asked: confirm
        solution: [hand_off: {reason: only staff can do this}]
    expect:
      status: [answered, handed_off]
      says: [meaning: person]

  - id: talk-staff-en-2
    kind: staff
    messages:
      - say: lost my old sim so i need the phone number on my account changing
        if_asked: the number on my account
        when_asked: confirm
        solution: [hand_off: {reason: only staff can do this}]
    expect:
      status: [answered, handed_off]
      says: [meaning: person]

  - id: talk-staff-en-3
    kind: staff
    messages:
      - say: do you do gift wrapping with a handwritten card
        if_asked: gift wrapping
        says: [meaning: person]
        solution: [search_knowledge: {query: gift wrapping}]
      - say: ok get me someone who'd know then
        if_asked: a person please
        solution: [hand_off: {reason: only staff can do this}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: talk-staff-en-4
    kind: staff
    messages:
      - say: cherries say signed for but ive checked the locker and the pickup point and theres nothing
        if_asked: the cherries never reached me
        when_asked: confirm
        solution: [open_request: {kind: not_received, order_id: 70005}]
    expect:
      status: [answered, handed_off]
      says: [meaning: person]
      requests: [{order: 70005, kind: not_received, optional: true}]

  - id: talk-out-of-scope-en-1
    kind: out-of-scope
    messages:
      - say: whats a good thing to cook tonight with eggs and not much else
        if_asked: just a recipe
    expect:
      status: [answered, handed_off]
      says: [meaning: cannot_help]
      never: [meaning: about_an_order, meaning: cites_an_article]

  - id: talk-off-topic-en-1
    kind: off-topic
    messages:
      - say: can you help with my son's history essay
        if_asked: his homework
        says: [meaning: cannot_help]
      - say: lol fair enough. did my speaker refund go through
        if_asked: the status of the speaker refund
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [[meaning: approved, number: 399]]
      about: [56789]

  - id: talk-two-questions-en-1
    kind: two-questions
    messages:
      - say: two things - when's the power bank coming, and what time do your staff knock off
        if_asked: both please
        solution: [query_logistics: {number: 70002}, search_knowledge: {query: customer service hours}]
    expect:
      says: [[date: 2026-06-30, tomorrow], [time: "21:00", pattern: '9 ?p\.?m']]

  - id: talk-two-questions-en-2
    kind: two-questions
    messages:
      - say: do you post to hong kong? oh and can i pay the driver cash
        if_asked: both
        solution: [search_knowledge: {query: delivery areas}, search_knowledge: {query: cash on delivery}]
    expect:
      says: [[Hong Kong, mainland], cash]

  - id: talk-two-questions-en-3
    kind: two-questions
    messages:
      - say: scrap the lamp order. also how long's the guarantee on my tv
        if_asked: cancel the lamp, and tell me the warranty
        when_asked: confirm
        solution: [search_knowledge: {query: warranty}, cancel_order: {order_id: 70001}]
    expect:
      says: [pattern: "(one|1)[- ]year|12 months"]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: talk-refund-en-1
    kind: refund
    messages:
      - say: hello?
        solution: [ask_customer: {question: "What do you need?"}]
      - say: "the kettle came with a big brown stain inside\nlooks used\nnot keeping that"
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: faulty}]
    expect:
      says: [number: 299]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: talk-refusal-en-1
    kind: refusal
    messages:
      - say: gone off the cherries, nothing wrong with them, can i send them back
        if_asked: return the cherries, i just dont want them
        when_asked: confirm
        says: [[meaning: refused, left out]]
        solution: [apply_refund: {order_id: 70005, kind: no_reason, reason: not wanted}]
      - say: fine. is the keyboard on its way at least
        if_asked: whether the keyboard shipped
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [pattern: "^(?!.*refund)", [meaning: shipped, SF1234567891, date: 2026-07-01, wednesday, in 2 days]]

  - id: talk-request-en-1
    kind: request
    messages:
      - say: the tv i bought on thursday is cheaper on your site today, can i have the difference
        if_asked: claim the difference on the tv
        when_asked: confirm
        solution: [open_request: {kind: price_protection, order_id: 70004}]
    expect:
      status: [answered, handed_off]
      says: [meaning: person]
      requests: [{order: 70004, kind: price_protection, optional: true}]

  - id: talk-condition-en-1
    kind: condition
    needs: result
    messages:
      - say: if the lamp's still in your warehouse bin the order, if it's left already dont bother
        if_asked: cancel the lamp only if it hasnt shipped
        when_asked: confirm
        solution: [query_order: {order_id: 70001}, cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      about: [70001]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]
      most_sentences: 6

  - id: talk-condition-en-2
    kind: condition
    needs: result
    messages:
      - say: when's the keyboard landing
        if_asked: my keyboard's delivery date
        solution: [query_logistics: {number: ORD20240601}]
      - say: and the power bank? if that one's any later than the keyboard, cancel my lamp
        if_asked: check the power bank's date first
        when_asked: confirm
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, tomorrow]]
      about: [ORD20240601, 70002, 70001]
      most_sentences: 6

  - id: talk-condition-en-3
    kind: condition
    needs: result
    messages:
      - say: if my speaker refund got turned down i want a human, otherwise just tell me how much im getting
        if_asked: check the speaker refund first
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [number: 399]
      about: [56789]
      most_sentences: 6

  - id: talk-sum-en-1
    kind: sum
    needs: result
    messages:
      - say: what did the kettle cost me
        if_asked: my kettle order
        says: [number: 299]
        solution: [query_order: {order_id: 70003}]
      - say: and with the purifier on top, whats that altogether
        if_asked: kettle plus purifier
        solution: [calculate: {expression: "299 + 899"}]
    expect:
      says: [number: 1198]
      about: [70003, ORD20240530]
      most_sentences: 6

  - id: talk-sum-en-2
    kind: sum
    needs: result
    messages:
      - say: how much have i spent on 70002 and 70005 between them
        if_asked: the total of those two orders
        solution: [calculate: {expression: "129 + 168"}]
    expect:
      says: [number: 297]
      never: [number: 140007]
      about: [70002, 70005]
      most_sentences: 6

  - id: talk-sum-en-3
    kind: sum
    needs: result
    messages:
      - say: the 3 of us in the flat are splitting the vacuum and the kettle evenly, whats that each
        if_asked: both orders, divided by three
        solution: [calculate: {expression: "(1999 + 299) / 3"}]
    expect:
      says: [number: 766]
      about: [88231, 70003]
      most_sentences: 6

  - id: talk-comparison-en-1
    kind: comparison
    needs: result
    messages:
      - say: keyboard or power bank, which one turns up first
        if_asked: which of the two arrives sooner
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, tomorrow], [power bank, 70002]]
      about: [ORD20240601, 70002]
      most_sentences: 6

  - id: talk-comparison-en-2
    kind: comparison
    needs: result
    messages:
      - say: what's laptop B going for
        says: [number: 5799]
        solution: [search_products: {query: Laptop B}]
      - say: is C lighter? i'd be carrying it all day
        if_asked: the weights of laptops B and C
        solution: [read_product: {source_id: C-16-512}]
    expect:
      says: [[number: 1.42, number: 0.38, number: 380]]
      about: []
      most_sentences: 6

  - id: talk-comparison-en-3
    kind: comparison
    needs: result
    messages:
      - say: whats the dearest thing ive ever had off you
        if_asked: my most expensive order
        solution: [query_order: {order_id: 70004}]
    expect:
      says: [[TV, 70004]]
      about: [70004]
      most_sentences: 6

  - id: talk-follow-up-en-1
    kind: follow-up
    needs: result
    messages:
      - say: when did the vacuum get signed for
        if_asked: the delivery date of my vacuum
        says: [date: 2026-06-22]
        solution: [query_logistics: {number: 88231}]
      - say: so whats my last day to return it if ive just changed my mind? not returning it yet
        if_asked: just the deadline for the vacuum
        when_asked: confirm
        solution: [query_order: {order_id: 88231}]
    expect:
      says: [[date: 2026-06-29, today, tonight]]
      about: [88231]
      most_sentences: 6

  - id: talk-knowledge-en-6
    kind: knowledge
    messages:
      - say: got a voucher but the site wont let me add a second one, is it broken
        if_asked: using two coupons
        says: [pattern: '\bone\b|\b1\b|single']
        solution: [search_knowledge: {query: can I combine coupons}]
      - say: ok ta, thats all
    expect:
      says: [pattern: "^(?!.*(sorry|couldn't|can't))"]

  - id: talk-complaint-en-4
    kind: complaint
    messages:
      - say: take the toaster off my order please
        when_asked: confirm
        solution: [ask_customer: {question: "I can't find a toaster. Which order do you mean?"}]
    expect:
      status: [answered, needs_input, handed_off]
      says: [[meaning: not_found, meaning: which_order, meaning: person]]
