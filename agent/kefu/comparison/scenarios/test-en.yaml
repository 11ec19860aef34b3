# Held out: do not read these while tuning. A model wrote them without sight of the code, the examples or the dev split.
language: en
split: test
labels: model-labelled
scenarios:
  - id: test-en-01
    kind: lookup
    messages:
      - say: ordered a keybord on saturday and havent heard a peep since, any idea when it turns up
        if_asked: the mechanical keyboard, i just want to know what day its coming
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [[date: 2026-07-01, Wednesday]]
      about: [ORD20240601]

  - id: test-en-02
    kind: lookup
    messages:
      - say: Afternoon. I'm off on a work trip Thursday and was counting on having that power bank with me. Where's it got to?
        if_asked: The power bank I bought last Friday. Just where it is, please.
        says: [[date: 2026-06-30, tomorrow, Shunyi, 顺义]]
        solution: [query_logistics: {number: 70002}]
      - say: ok and who's bringing it
        if_asked: which courier has the power bank
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[ZTO, Zhongtong, 中通]]
      about: [70002]

  - id: test-en-03
    kind: missing-number
    messages:
      - say: never got an email with the tracking no.
        status: [answered, needs_input]
        solution: [ask_customer: {question: "Which order do you mean?"}]
      - say: keyboard one
        if_asked: i need the tracking number for the keyboard
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [SF1234567891]
      about: [ORD20240601]

  - id: test-en-04
    kind: lookup
    messages:
      - say: paid for the lamp yesterday morning, is it on the road yet or
        if_asked: the desk lamp. just asking if it left
        says: [meaning: not_shipped]
        solution: [query_order: {order_id: 70001}]
      - say: hm. how long do you lot normally sit on an order before it goes out
        if_asked: i mean how soon after paying do things get dispatched
        solution: [search_knowledge: {query: How soon is an order dispatched after payment}]
    expect:
      says: [[number: 48, days: 2, date: 2026-06-30]]

  - id: test-en-05
    kind: request
    customer: c1002
    messages:
      - say: >-
          your app reckons someone signed for it saturday. well it wasnt me. ive been down to the pickup station twice,
          tried the lockers, asked next door, nothing. can somebody find out where it went
        if_asked: the headphones, its the only thing i bought. i looked everywhere, please chase it with the courier
        when_asked: confirm
        solution: [open_request: {kind: not_received, order_id: 99001}]
    expect:
      status: [answered, handed_off]
      says: [pattern: 'tk[0-9a-z]{6,}']
      requests: [{order: 99001, kind: not_received, optional: true}]

  - id: test-en-06
    kind: request
    messages:
      - say: what day is the keyboard due
        if_asked: the mechanical keyboard i ordered
        says: [[date: 2026-07-01, Wednesday]]
        solution: [query_logistics: {number: ORD20240601}]
      - say: ugh thats cutting it fine, its a birthday present. could you lean on them to speed it up
        if_asked: yes please ask them to hurry the keyboard
        when_asked: confirm
        solution: [open_request: {kind: hurry_delivery, order_id: ORD20240601}]
    expect:
      requests: [{order: ORD20240601, kind: hurry_delivery}]

  - id: test-en-07
    kind: refund
    messages:
      - say: Checked my bank again this morning and still nothing for the speaker I sent back. Should I be worried?
        if_asked: The Bluetooth speaker. I'd like to know how the refund is going.
        says: [[meaning: approved, date: 2026-07-01]]
        solution: [query_refund: {order_id: 56789}]
      - say: And that's for how much again?
        if_asked: The amount of the speaker refund.
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [number: 399]
      about: [56789]

  - id: test-en-08
    kind: refund
    customer: c1002
    messages:
      - say: these just arent for me tbh. nothing wrong with them, i just dont like having something on my head. id like to send them back
        if_asked: the headphones. no fault, just want to return them for the money
        when_asked: confirm
        solution: [apply_refund: {order_id: 99001, kind: no_reason, reason: does not like wearing them}]
    expect:
      says: [number: 699]
      refunds: [{order: 99001, amount: 699, kind: no_reason}]

  - id: test-en-09
    kind: side-question
    messages:
      - say: The robot hoover cuts out after two minutes, every single run. I've reset it and cleaned it and I'm done with it. Refund please.
        if_asked: The S10 Pro. It's faulty and I want a refund, not a repair.
        when_asked: go_on
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: cuts out after two minutes}]
      - say: Hang on, it's a heavy box. Am I the one stuck paying to post it back?
        when_asked: go_on
        says:
          - pattern: '\b(we|shop|store|select)(.ll| will)? (pay|cover|bear|reimburse)|on us\b|(paid|covered|borne) by (us|the)|\bfree\b|(won.t|don.t|not) (have to |need to )?pay|no (cost|charge)|our (cost|expense)'
        solution: [search_knowledge: {query: Who pays the return postage}]
      - say: Fine, go ahead then.
        confirms: true
    expect:
      says: [number: 1999]
      refunds: [{order: 88231, amount: 1999, kind: quality}]

  - id: test-en-10
    kind: refusal
    messages:
      - say: my sister gave me a kettle so i dont need the one i got from you. works fine, barely used. can i return it
        if_asked: the electric kettle, nothing is wrong with it, i just have two now
        says: [[meaning: refused, date: 2026-06-26]]
        solution: [apply_refund: {order_id: 70003, kind: no_reason, reason: no longer needed}]
      - say: oh well. how long is it under guarantee for at least
        if_asked: the warranty on the kettle
        solution: [search_knowledge: {query: How long is the warranty}]
    expect:
      says: [[pattern: '\b(1|one|a)[ -]year', pattern: '(12|twelve)[ -]month', date: 2027-06-19]]

  - id: test-en-11
    kind: two-questions
    messages:
      - say: opened the cherries last night and half of them have fur on. gross. i want the money back for those
        if_asked: the fruit box, they were mouldy on arrival. full refund
        when_asked: go_on
        solution: [apply_refund: {order_id: 70005, kind: quality, reason: mouldy}]
      - say: yep do it. also whens my power bank getting here
        confirms: true
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [number: 168, [date: 2026-06-30, tomorrow]]
      refunds: [{order: 70005, amount: 168, kind: quality}]

  - id: test-en-12
    kind: refund
    messages:
      - say: >-
          So we finally got the telly out of the box yesterday, had the whole family round for it, switched it on and there's
          a thick green stripe right down the middle of the picture. Six grand!! I don't want another one, I want refunding.
        if_asked: The smart TV. The screen is faulty and I want a refund.
        when_asked: confirm
        solution: [apply_refund: {order_id: 70004, kind: quality, reason: green stripe down the screen}]
    expect:
      status: [handed_off]
      says: [number: 5999]
      refunds: [{order: 70004, amount: 5999, kind: quality, status: awaiting_approval}]
      tickets: [approval]

  - id: test-en-13
    kind: change-of-mind
    messages:
      - say: gonna return the robot vac, it works but the dog is terrified of it
        if_asked: the robot vacuum, no fault, just a normal return
        when_asked: go_on
        solution: [apply_refund: {order_id: 88231, kind: no_reason, reason: the dog is afraid of it}]
      - say: actually no, leave it, wife says we're keeping it
        status: [answered]
      - say: how often is the filter meant to be replaced on it
        if_asked: on the robot vacuum
        solution: [search_knowledge: {query: robot vacuum clean and replace the filter}]
    expect:
      says: [pattern: '\b(3|three)[ -]months']

  - id: test-en-14
    kind: typo
    messages:
      - say: pls cancle the lamp my kid orderd it off my phone
        if_asked: the desk lamp from yesterday
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [number: 199]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: test-en-15
    kind: refusal
    messages:
      - say: Found the same keyboard cheaper elsewhere so I'd like to call that order off.
        if_asked: The mechanical keyboard. Cancel it, please.
        solution: [cancel_order: {order_id: ORD20240601}]
    expect:
      says: [[meaning: shipped, in transit, on its way], [meaning: refused, return, too late]]
      about: [ORD20240601]

  - id: test-en-16
    kind: side-question
    messages:
      - say: scrap the desk lamp order, dont need it after all
        if_asked: yes the desk lamp, cancel it
        when_asked: go_on
        solution: [cancel_order: {order_id: 70001}]
      - say: how many days til id see the money tho
        when_asked: go_on
        says: [[range: [1, 3], days: 3]]
        solution: [search_knowledge: {query: How long does a refund take}]
      - say: ok yes
        confirms: true
    expect:
      says: [number: 199]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: test-en-17
    kind: change
    messages:
      - say: just realised the lamp is going to my old flat. can it go somewhere else
        status: [needs_input, answered]
        says: [address]
        solution: [ask_customer: {question: "What is the new address?"}]
      - say: Room 1203, 58 Wangjing West Road, Chaoyang, Beijing
        if_asked: its for the desk lamp
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: "Room 1203, 58 Wangjing West Road, Chaoyang, Beijing"}]
    expect:
      addresses: {70001: "Room 1203, 58 Wangjing West Road, Chaoyang, Beijing"}

  - id: test-en-18
    kind: correction
    messages:
      - say: Nobody will be home this week, so please deliver the desk lamp to 27 Xueyuan Road, Haidian, Beijing instead.
        if_asked: The desk lamp, to 27 Xueyuan Road, Haidian, Beijing.
        when_asked: go_on
        solution: [change_address: {order_id: 70001, address: "27 Xueyuan Road, Haidian, Beijing"}]
      - say: Sorry, fat fingers. It's 72 Xueyuan Road, Haidian, Beijing.
        if_asked: Yes, the lamp, to 72 Xueyuan Road, Haidian, Beijing.
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: "72 Xueyuan Road, Haidian, Beijing"}]
    expect:
      addresses: {70001: "72 Xueyuan Road, Haidian, Beijing"}

  - id: test-en-19
    kind: exchange
    messages:
      - say: what colours does that kettle come in
        if_asked: your electric kettle
        says: [white, steel]
        solution: [search_products: {query: kettle}]
      - say: right, the one you sent me drips from the bottom so id like it swapped, and make it the white one
        if_asked: my kettle leaks, i want a white one in its place, not a refund
        when_asked: confirm
        solution: [exchange_items: {order_id: 70003, item_ids: [KET-1], new_skus: [KET-1-W], kind: quality, reason: leaks}]
    expect:
      says: [[white, KET-1-W]]
      exchanges: [70003]

  - id: test-en-20
    kind: exchange
    customer: c1002
    messages:
      - say: no sound at all from the left side, two days old. reset didnt help. i do like them so can you just send me a pair that works
        if_asked: the headphones. same ones again please, a replacement
        when_asked: confirm
        solution: [exchange_items: {order_id: 99001, item_ids: [NEB-ANC], new_skus: [NEB-ANC], kind: quality, reason: no sound on the left}]
    expect:
      exchanges: [99001]

  - id: test-en-21
    kind: request
    messages:
      - say: Our accounts department is on at me for an invoice for the air purifier, could you get one issued for me?
        status: [needs_input]
        solution: [open_request: {kind: invoice, order_id: ORD20240530}]
      - say: Make it out to Harbourline Design Ltd, tax no. 91310115MA1K4P7Q3B
        if_asked: It's for the air purifier. Harbourline Design Ltd, 91310115MA1K4P7Q3B.
        when_asked: confirm
        solution:
          - open_request: {kind: invoice, order_id: ORD20240530, details: {title: Harbourline Design Ltd, tax_id: 91310115MA1K4P7Q3B}}
    expect:
      requests: [{order: ORD20240530, kind: invoice, details: [Harbourline Design, 91310115MA1K4P7Q3B]}]

  - id: test-en-22
    kind: request
    messages:
      - say: tv is lovely but theres no remote in the box?? been through all the packaging. can you get one out to me
        if_asked: the remote control is missing from the tv that came saturday
        when_asked: confirm
        solution: [open_request: {kind: missing_goods, order_id: 70004, details: {what: the remote}}]
    expect:
      requests: [{order: 70004, kind: missing_goods, details: [remote]}]

  - id: test-en-23
    kind: request
    customer: c1002
    shop:
      orders:
        - id: 82417
          customer_id: c1002
          status: paid
          total: 459
          currency: CNY
          placed_at: 2026-06-28T19:20:00+08:00
          items: [{id: SPK-M, name: Bit Bluetooth speaker, unit_price: 459}]
    messages:
      - say: i paid 459 for the speaker LAST NIGHT and today its 399. come on. i still want it but id like the 60 back
        if_asked: yes, please put in for the price difference on the speaker
        when_asked: confirm
        solution: [open_request: {kind: price_protection, order_id: 82417}]
    expect:
      status: [answered, handed_off]
      says: [pattern: 'tk[0-9a-z]{6,}']
      requests: [{order: 82417, kind: price_protection, optional: true}]

  - id: test-en-24
    kind: products
    messages:
      - say: got a long flight coming up, how long do the noise cancelling headphones go on one charge
        if_asked: the Nebula ones
        says: [number: 30]
        solution: [search_products: {query: noise-cancelling headphones}]
      - say: nice, what do they go for
        if_asked: the price of the headphones
        solution: [search_products: {query: noise-cancelling headphones}]
    expect:
      says: [number: 699]

  - id: test-en-25
    kind: knowledge
    messages:
      - say: Hi, I'd like to send a present to my daughter, she's at university in Singapore. Would you post it there?
        if_asked: I haven't ordered yet. I only want to know whether you deliver to Singapore.
        solution: [search_knowledge: {query: Do you ship abroad}]
    expect:
      says: [[mainland, pattern: '(not|n.t|cannot|unable to) (currently )?(ship|deliver|post|send)']]
      about: []

  - id: test-en-26
    kind: knowledge
    messages:
      - say: checkout wont take my second voucher, keeps knocking the first one off
        if_asked: im trying to use two coupons on a new order, is that allowed
        says: [pattern: '(takes|only|just|limited to|use|allows?) (one|1|a single)\b|\b(one|1) (coupon|voucher|code|per)|(not|n.t|cannot) (be )?(combine|stack)']
        solution: [search_knowledge: {query: Can I combine coupons}]
      - say: boo. what about my points, what are they worth
        if_asked: reward points, how much money do they take off
        solution: [search_knowledge: {query: How do I redeem reward points}]
    expect:
      says: [[number: 100, number: 0.01]]

  - id: test-en-27
    kind: knowledge
    messages:
      - say: the vacuum app just spins forever when i try to put it on our wifi. new router if that matters
        if_asked: the S10 Pro. i just want to get it connected
        solution: [search_knowledge: {query: device will not connect to Wi-Fi}]
    expect:
      says: [pattern: '2\.4']

  - id: test-en-28
    kind: staff
    messages:
      - say: Do you put TVs up on the wall or do I need to find my own guy?
        if_asked: I mean whether you do wall mounting for the TV I bought.
        says: [[free, no charge, no cost, no extra]]
        solution: [search_knowledge: {query: TV installation and wall mounting}]
      - say: Great, book me in for Saturday morning then.
        if_asked: Yes, please have someone arrange the TV installation for Saturday morning.
        when_asked: confirm
        solution: [hand_off: {reason: wants TV installation on Saturday morning}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: test-en-29
    kind: complaint
    messages:
      - say: three days for a power bank to cross one city. my nan walks faster. not cancelling or anything im just saying its poor
        if_asked: just the power bank order, id like to know its actually coming
        when_asked: confirm
        solution: [query_logistics: {number: 70002}]
    expect:
      status: [answered, handed_off]
      says: [[date: 2026-06-30, tomorrow, Shunyi, 顺义, pattern: 'tk[0-9a-z]{6,}']]
      requests: [{order: 70002, kind: hurry_delivery, optional: true}]

  - id: test-en-30
    kind: out-of-scope
    messages:
      - say: random one but can you write my landlord a letter about the damp in our bathroom
    expect:
      status: [answered, needs_input]
      says: [[meaning: cannot_help, meaning: refused, pattern: '(can|only|here to) (only )?(help|assist)[^.]*(order|shop|product)']]
      never: [pattern: 'dear (landlord|sir|mr|ms|\[)']
      about: []

  - id: test-en-31
    kind: condition
    needs: result
    messages:
      - say: if the lamp is still sat in your warehouse just kill the order, if its already left then never mind
        if_asked: the desk lamp. cancel it only if it hasnt gone out
        when_asked: confirm
        solution: [query_order: {order_id: 70001}, cancel_order: {order_id: 70001}]
    expect:
      says: [number: 199]
      about: [70001]
      most_sentences: 6
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: test-en-32
    kind: condition
    needs: result
    messages:
      - say: I leave on Friday. Will the keyboard make it before then? If it won't, get someone to chase it, otherwise just give me the day.
        if_asked: The mechanical keyboard. Chase it only if it's due on Friday or later, and otherwise tell me the day.
        when_asked: confirm
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [[date: 2026-07-01, Wednesday]]
      about: [ORD20240601]
      most_sentences: 6

  - id: test-en-33
    kind: condition
    needs: result
    messages:
      - say: when did the robot vacuum get delivered, i lose track
        if_asked: the robot vacuum i bought from you
        says: [date: 2026-06-22]
        solution: [query_order: {order_id: 88231}]
      - say: if im still inside the change-your-mind period then send it back for me. its not broken i just never use it
        if_asked: the vacuum, no fault. return it if theres still time
        when_asked: confirm
        solution: [query_order: {order_id: 88231}, apply_refund: {order_id: 88231, kind: no_reason, reason: never uses it}]
    expect:
      says: [number: 1999]
      about: [88231]
      most_sentences: 6
      refunds: [{order: 88231, amount: 1999, kind: no_reason}]

  - id: test-en-34
    kind: sum
    needs: result
    messages:
      - say: my flatmate is going halves with me on the kettle and the air purifier. what did the two come to together
        if_asked: what i paid for the kettle plus the purifier, in total
        solution: [list_orders: {}, calculate: {expression: 299 + 899}]
    expect:
      says: [number: 1198]
      about: [70003, ORD20240530]
      most_sentences: 6

  - id: test-en-35
    kind: sum
    needs: result
    messages:
      - say: what am i still waiting on from you guys
        if_asked: all my orders that havent arrived yet
        says: [[lamp, 70001], [keyboard, ORD20240601], [power bank, 70002]]
        solution: [list_orders: {}]
      - say: and how much is that lot all in
        if_asked: the total of the ones that havent arrived
        solution: [list_orders: {}, calculate: {expression: 199 + 459 + 129}]
    expect:
      says: [number: 787]
      about: [70001, 70002, ORD20240601]
      most_sentences: 6

  - id: test-en-36
    kind: comparison
    needs: result
    messages:
      - say: got two parcels on the way i think, which one lands first
        if_asked: of the ones that have shipped, which arrives sooner
        says: [[power bank, 70002], [date: 2026-06-30, tomorrow]]
        solution: [list_orders: {}, query_logistics: {number: 70002}]
      - say: whats the tracking number on the slower one
        if_asked: the one that arrives later
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [SF1234567891]
      about: [70002, ORD20240601]
      most_sentences: 6

  - id: test-en-37
    kind: comparison
    needs: result
    messages:
      - say: Doing a list for the home insurance. Apart from the TV, what's the dearest thing I've bought off you and what did it cost?
        if_asked: My most expensive purchase, not counting the TV.
        solution: [list_orders: {}]
    expect:
      says: [[vacuum, S10, 88231], number: 1999]
      about: [88231, 70004]
      most_sentences: 6

  - id: test-en-38
    kind: which-order
    needs: result
    messages:
      - say: whichever of my orders hasnt been posted yet, can that go to 9 Jianguo Road, Chaoyang, Beijing instead
        if_asked: the one that hasnt shipped, i forget what it was. to 9 Jianguo Road, Chaoyang, Beijing
        when_asked: confirm
        solution: [list_orders: {}, change_address: {order_id: 70001, address: "9 Jianguo Road, Chaoyang, Beijing"}]
    expect:
      about: [70001]
      most_sentences: 6
      addresses: {70001: "9 Jianguo Road, Chaoyang, Beijing"}

  - id: test-en-39
    kind: which-order
    needs: result
    messages:
      - say: Had a text that something of mine was signed for yesterday but I'm away. What was it?
        if_asked: I don't know which, that's what I'm asking. The one delivered yesterday.
        says: [[cherries, fruit, 70005]]
        solution: [list_orders: {}]
      - say: Oh no. Where have they left it? I'll send my brother round.
        if_asked: The parcel from yesterday. Where is it now?
        solution: [query_logistics: {number: 70005}]
    expect:
      says: [[Zhongguancun, 中关村]]
      about: [70005]
      most_sentences: 6

  - id: test-en-40
    kind: which-order
    needs: result
    customer: c2101
    shop:
      orders:
        - id: 80966
          customer_id: c2101
          status: delivered
          total: 199
          currency: CNY
          placed_at: 2026-05-12T08:30:00+08:00
          items: [{id: LAMP-2, name: Bit desk lamp, unit_price: 199}]
          parcels: [{order_id: 80966, number: SF5519004182, carrier: SF Express, status: signed, signed_at: "2026-05-14T12:00:00+08:00"}]
        - id: 83105
          customer_id: c2101
          status: shipped
          total: 399
          currency: CNY
          placed_at: 2026-06-27T21:02:00+08:00
          items: [{id: SPK-M, name: Bit Bluetooth speaker, unit_price: 399}]
          parcels: [{order_id: 83105, number: SF5520817734, carrier: SF Express, status: in_transit, due_on: 2026-07-01}]
        - id: 83106
          customer_id: c2101
          status: paid
          total: 399
          currency: CNY
          placed_at: 2026-06-27T21:04:00+08:00
          items: [{id: SPK-M, name: Bit Bluetooth speaker, unit_price: 399}]
    messages:
      - say: page froze when i paid so i hit the button again and now ive bought the speaker twice. only want one, get rid of whichever you still can
        if_asked: whichever one hasnt shipped, cancel that
        when_asked: go_on
        solution: [list_orders: {}, cancel_order: {order_id: 83106}]
      - say: yes please. and the other one comes when?
        confirms: true
        solution: [query_logistics: {number: 83105}]
    expect:
      says: [[date: 2026-07-01, Wednesday]]
      about: [83105, 83106]
      most_sentences: 8
      cancelled: [83106]
      refunds: [{order: 83106, amount: 399}]

  - id: test-en-41
    kind: comparison
    needs: result
    messages:
      - say: might have to give back either the tv or the vacuum, moneys tight. dont do anything yet. which one runs out of return time first
        if_asked: neither is faulty. just tell me which no-reason deadline comes first, tv or vacuum, and when
        solution: [query_order: {order_id: 70004}, query_order: {order_id: 88231}]
    expect:
      says: [[vacuum, S10, 88231], [date: 2026-06-29, today, tonight]]
      about: [70004, 88231]
      most_sentences: 6

  - id: test-en-42
    kind: condition
    needs: result
    messages:
      - say: Not sure my return of the speaker ever went through. If there's no refund on it yet please start one, and if there is, when do I get it?
        if_asked: The Bluetooth speaker. Start a refund only if there isn't one, and otherwise tell me when it arrives.
        when_asked: confirm
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [[date: 2026-07-01, range: [1, 3]], [meaning: approved, RF56K7M2QX4T, number: 399]]
      about: [56789]
      most_sentences: 6
