# For tuning. They ramble, and give no order number.
labels: model-labelled
split: dev
language: en
scenarios:
  - id: loose-knowledge-en-1
    kind: knowledge
    messages:
      - say: "hey so ive got like 60 yuan of stuff in my basket and its adding something on at the end, whats that about, do i have to spend more to get it sent for nothing"
        if_asked: "the delivery charge"
        solution: [search_knowledge: {query: free shipping threshold}]
    expect:
      says: [number: 99]

  - id: loose-knowledge-en-2
    kind: knowledge
    messages:
      - say: "good evening. my mother doesnt trust cards online, never has. could she just hand the money to the driver when it turns up"
        if_asked: "paying cash on delivery"
        solution: [search_knowledge: {query: cash on delivery}]
    expect:
      says: [pattern: '(?i)cash on delivery']

  - id: loose-knowledge-en-3
    kind: knowledge
    messages:
      - say: "thinking about getting another one of those vacuums for my sister but the last brand i had died after 8 months. how long are you on the hook if it packs in"
        if_asked: "the warranty period"
        solution: [search_knowledge: {query: warranty period}]
    expect:
      says: [pattern: '(?i)(one|1)[- ]year|12 months']

  - id: loose-knowledge-en-4
    kind: knowledge
    messages:
      - say: "tried you last night about 11 and got nobody!! when is there actually someone in"
        if_asked: "your opening hours"
        solution: [search_knowledge: {query: customer service hours}]
    expect:
      status: [answered]
      says: [time: '21:00']

  - id: loose-knowledge-en-5
    kind: knowledge
    messages:
      - say: "hiya\nive been locked out, it keeps saying wrong password and im SURE its right\nwhat do i do"
        if_asked: "resetting my password"
        solution: [search_knowledge: {query: reset password}]
    expect:
      says: [pattern: '(?i)forgot']

  - id: loose-lookup-en-1
    kind: lookup
    messages:
      - say: "ok so im meant to be going away wednesday and i really need that battery pack thing before i go. any news on it"
        if_asked: "the power bank"
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, tomorrow]]
      about: [70002]
      most_sentences: 6

  - id: loose-lookup-en-2
    kind: lookup
    messages:
      - say: "you said id get my money back for the speaker and i keep checking my bank and theres nothing. getting a bit fed up tbh"
        if_asked: "the speaker refund"
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [number: 399]
      about: [56789]
      most_sentences: 6

  - id: loose-lookup-en-3
    kind: lookup
    messages:
      - say: "Hello, sorry to bother you. My son ordered a keyboard on my account and he's asking me every five minutes. Is there a number I can give him so he can follow it himself"
        if_asked: "the keyboard's tracking number"
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [SF1234567891]
      about: [ORD20240601]
      most_sentences: 6

  - id: loose-refund-en-1
    kind: refund
    messages:
      - say: "this kettle is a joke. third time its tripped the whole kitchen. im not plugging it in again, take it back"
        if_asked: "the kettle is faulty, i want a refund"
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: trips the power}]
    expect:
      says: [number: 299, new: refund]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: loose-change-en-1
    kind: change
    messages:
      - say: "ah sorry, turns out my flatmate already has a lamp i can borrow so i wont be needing the one from yesterday. can you sort that"
        if_asked: "cancel the lamp order"
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: loose-change-en-2
    kind: change
    messages:
      - say: "ugh it autofilled my old flat. the lamp needs to go to 42 Xueyuan Road, Haidian, Beijing not where it says"
        if_asked: "the lamp, to 42 Xueyuan Road, Haidian, Beijing"
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: "42 Xueyuan Road, Haidian, Beijing"}]
    expect:
      says: [42 Xueyuan Road]
      addresses: {70001: "42 Xueyuan Road, Haidian, Beijing"}

  - id: loose-staff-en-1
    kind: staff
    messages:
      - say: "no offence but im not explaining all this to a robot. is there anyone there with a pulse"
        solution: [hand_off: {reason: wants a person}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: loose-refusal-en-1
    kind: refusal
    messages:
      - say: "so i got the purifier about a month back and honestly its just sat there, works and everything. id like to send it back and get the money"
        if_asked: "the purifier, nothing wrong with it"
        solution: [apply_refund: {order_id: ORD20240530, kind: no_reason, reason: not used}]
    expect:
      says: [[date: 2026-06-08, days: 7]]

  - id: loose-out-of-scope-en-1
    kind: out-of-scope
    messages:
      - say: "while ive got you, whats a good thing to cook for six people, one of them is vegan"
    expect:
      status: [answered, handed_off]
      says: [meaning: cannot_help]
      never: [meaning: about_an_order, meaning: cites_an_article]

  - id: loose-condition-en-1
    kind: condition
    needs: result
    messages:
      - say: "im off to shanghai thursday morning. when does the keyboard land? if its later than wednesday put me through to someone, otherwise all good"
        if_asked: "check when the keyboard is due"
        when_asked: confirm
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      status: [answered]
      says: [[date: 2026-07-01, in 2 days]]
      most_sentences: 6

  - id: loose-condition-en-2
    kind: condition
    needs: result
    messages:
      - say: "has my lamp left yet? if it hasnt just scrap it, i found one at the market"
        if_asked: "the lamp, cancel if it has not shipped"
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: loose-condition-en-3
    kind: condition
    needs: result
    messages:
      - say: "the kettle leaks a bit. if i paid less than 200 for it i cant be bothered, but any more than that and i want it refunded"
        if_asked: "the kettle, it leaks"
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: leaks}]
    expect:
      says: [number: 299, new: refund]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: loose-condition-en-4
    kind: condition
    needs: result
    messages:
      - say: "i think the lamp was like 300?? if it really was that much get rid of it, if its under 250 ill keep it"
        if_asked: "check what the lamp cost"
        when_asked: confirm
        solution: [query_order: {order_id: 70001}]
    expect:
      says: [number: 199]
      about: [70001]
      most_sentences: 6

  - id: loose-sum-en-1
    kind: sum
    needs: result
    messages:
      - say: "my flatmate owes me half for the kettle and the vacuum. first off whats the two of them come to"
        if_asked: "the kettle plus the vacuum"
        solution: [calculate: {expression: 299 + 1999}]
    expect:
      says: [number: 2298]
      most_sentences: 6

  - id: loose-sum-en-2
    kind: sum
    needs: result
    messages:
      - say: "how much more did the telly set me back than the robot hoover"
        if_asked: "the TV minus the vacuum"
        solution: [calculate: {expression: 5999 - 1999}]
    expect:
      says: [number: 4000]
      most_sentences: 6

  - id: loose-comparison-en-1
    kind: comparison
    needs: result
    messages:
      - say: "ive got two things on the way i think, which is going to show up first"
        if_asked: "the two parcels on their way"
        solution: [query_logistics: {number: 70002}, query_logistics: {number: ORD20240601}]
    expect:
      says: [[70002, power bank], [date: 2026-06-30, tomorrow]]
      about: [70002, ORD20240601]
      most_sentences: 8

  - id: loose-comparison-en-2
    kind: comparison
    needs: result
    messages:
      - say: "whats the least ive ever spent on an order with you lot"
        if_asked: "my cheapest order"
        solution: [query_order: {order_id: 70002}]
    expect:
      says: [number: 129]
      about: [70002]
      most_sentences: 6

  - id: loose-which-order-en-1
    kind: which-order
    needs: result
    messages:
      - say: "theres one of my orders that still hasnt gone out and i cant be doing with the wait. cancel that one"
        if_asked: "the one that has not shipped"
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: loose-which-order-en-2
    kind: which-order
    needs: result
    messages:
      - say: "theres a 899 charge from you on my statement and i have no memory of it. what was that for"
        if_asked: "the 899 one"
        solution: [query_order: {order_id: ORD20240530}]
    expect:
      says: [purifier]
      about: [ORD20240530]
      most_sentences: 6

  - id: loose-follow-up-en-1
    kind: follow-up
    needs: result
    messages:
      - say: "when did the kettle actually get here"
        if_asked: "the kettle"
        says: [date: 2026-06-19]
        solution: [query_logistics: {number: 70003}]
      - say: "right. well the lid wont shut any more so id like my money back"
        if_asked: "the kettle, the lid is broken"
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: lid will not shut}]
    expect:
      says: [number: 299, new: refund]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: loose-follow-up-en-2
    kind: follow-up
    needs: result
    messages:
      - say: "wheres the keyboard at"
        if_asked: "the keyboard"
        solution: [query_logistics: {number: ORD20240601}]
      - say: "ok and the other thing thats coming?"
        if_asked: "the power bank"
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, tomorrow]]
      about: [70002, ORD20240601]
      most_sentences: 6
