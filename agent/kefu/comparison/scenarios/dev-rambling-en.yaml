# For tuning. They ramble, have typos and come in bursts. Half need a result read.
labels: model-labelled
split: dev
language: en
needs: routine
scenarios:
  - id: rambling-en-01
    kind: which-order
    needs: result
    messages:
      - say: hiya, got one of your keyboards at the weekend i think?? my old one is on its last legs, any idea what day its turning up
        if_asked: the keyboard. dont have the number on me
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [[date: 2026-07-01, wednesday, in 2 days, in two days]]
      about: [ORD20240601]
      most_sentences: 6

  - id: rambling-en-02
    kind: which-order
    needs: result
    messages:
      - say: "ok so\none of my orders hasnt left your warehouse yet\nwhichever one that is pls just cancel it, money is tight this month"
        if_asked: the one you havent sent yet, i forget what it was
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      about: [70001]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: rambling-en-03
    kind: which-order
    needs: result
    messages:
      - say: not happy. had this kettle barely over a week and it trips the fuse box every singel time i switch it on. i dont want another one i want my money
        if_asked: the electric kettle, its faulty, trips the fuse
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: trips the fuse}]
    expect:
      says: [number: 299, new: refund]
      about: [70003]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: rambling-en-04
    kind: one-item
    needs: result
    shop:
      orders:
        - id: 71020
          customer_id: c1001
          status: delivered
          total: 338
          currency: CNY
          placed_at: 2026-06-24T10:00:00+08:00
          items:
            - {id: MOUSE-1, name: 比特无线鼠标, name_en: Bit wireless mouse, unit_price: 89}
            - {id: CAM-2, name: 比特高清摄像头, name_en: Bit HD webcam, unit_price: 249}
          parcels: [{number: SF1234567901, order_id: 71020, status: signed, signed_at: 2026-06-26T11:00:00+08:00}]
    messages:
      - say: the box with the mouse and webcam came friday. mouse is great im keeping that, but the webcam only shows a black picture. can i get refunded for just that
        if_asked: only the webcam, its faulty. same order as the mouse
        when_asked: confirm
        solution: [apply_refund: {order_id: 71020, kind: quality, reason: black picture, item_ids: [CAM-2]}]
    expect:
      says: [number: 249, new: refund]
      about: [71020]
      refunds: [{order: 71020, amount: 249, kind: quality}]

  - id: rambling-en-05
    kind: condition
    needs: result
    messages:
      - say: me and my wife are arguing about the robot vacuum lol. if i paid over 2500 for it i have to send it back, nothing wrong with it. if it was less leave it be and just tell me what it cost
        if_asked: the robot vacuum. only return it if it was over 2500
        when_asked: confirm
        solution: [query_order: {order_id: 88231}]
    expect:
      says: [number: 1999]
      about: [88231]
      most_sentences: 6

  - id: rambling-en-06
    kind: condition
    needs: result
    messages:
      - say: "im away from wednesday so nobody will be in. if the desk lamp hasnt gone out yet can it go to my sisters instead\n27 Nanjing West Road, Jingan District, Shanghai"
        if_asked: the desk lamp. to 27 Nanjing West Road, Jingan District, Shanghai
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: "27 Nanjing West Road, Jingan District, Shanghai"}]
    expect:
      says: [27 Nanjing West Road]
      about: [70001]
      addresses: {70001: "27 Nanjing West Road, Jingan District, Shanghai"}

  - id: rambling-en-07
    kind: sum
    needs: result
    messages:
      - say: my flatmate says she'll pay me back for the air purifer and the kettle but i cant find either reciept. what do those two come to together
        if_asked: the air purifier and the kettle, added up
        solution: [calculate: {expression: 899 + 299}]
    expect:
      says: [number: 1198]
      about: [ORD20240530, 70003]
      most_sentences: 6

  - id: rambling-en-08
    kind: sum
    needs: result
    messages:
      - say: bit of a random one, for insurance. the stuff thats with the courier right now, shipped but not here yet, whats it worth in total
        if_asked: everything thats shipped and not delivered, one total please
        solution: [calculate: {expression: 459 + 129}]
    expect:
      says: [number: 588]
      about: [ORD20240601, 70002]
      most_sentences: 6

  - id: rambling-en-09
    kind: comparison
    needs: result
    messages:
      - say: just looked at my card statement, ouch. whats the single dearest thing ive had from you and what did it set me back
        if_asked: out of all my orders, just the most expensive one
        solution: [query_order: {order_id: 70004}]
    expect:
      says: [number: 5999, [TV, television]]
      about: [70004, 88231]
      most_sentences: 6

  - id: rambling-en-10
    kind: comparison
    needs: result
    messages:
      - say: ive got two parcels coming and the doorman wants the tracking no. of whichever lands first. only that one pls he gets confused
        if_asked: whichever of the two is due first
        solution: [query_logistics: {number: 70002}]
    expect:
      says: ["123456"]
      never: [SF1234567891]
      about: [70002, ORD20240601]
      most_sentences: 6

  - id: rambling-en-11
    kind: follow-up
    needs: result
    messages:
      - say: hello, i was out when the tv came and my neighbour cant remember.. what day was it actually signed for
        if_asked: the smart tv
        says: [date: 2026-06-27]
        solution: [query_logistics: {number: 70004}]
      - say: ta. so whats my last day if i end up just not liking it? not returning it yet
        if_asked: the tv, only asking about the deadline
        solution: [query_order: {order_id: 70004}]
    expect:
      says: [date: 2026-07-04]
      about: [70004]
      most_sentences: 6

  - id: rambling-en-12
    kind: follow-up
    needs: result
    messages:
      - say: hey what are the nebula headphones going for at the mo
        says: [number: 699]
        solution: [get_offer: {product: Nebula noise-cancelling headphones}]
      - say: hmm ok. i do a lot of long haul, how long do they go on one charge
        if_asked: the nebula headphones
        solution: [get_offer: {product: Nebula noise-cancelling headphones}]
    expect:
      says: [pattern: '\b30[ -]?h']
      about: []
      most_sentences: 6

  - id: rambling-en-13
    kind: knowledge
    messages:
      - say: so i got a new laptop and it didnt keep any of my logins and now i cant for the life of me remember the pasword for your site. tried like five
        if_asked: i just need to reset my password
        solution: [search_knowledge: {query: I forgot my password}]
    expect:
      says: [[forgot password, forgotten password], code]
      about: []

  - id: rambling-en-14
    kind: knowledge
    messages:
      - say: "hi there\nmy daughter is studying in hong kong and its her birthday soon\ndo you deliver out there"
        solution: [search_knowledge: {query: Do you ship to Hong Kong}]
    expect:
      says: [[mainland, pattern: '(not|n''t|unable to) (currently )?(ship|deliver)']]
      about: []

  - id: rambling-en-15
    kind: knowledge
    messages:
      - say: bit annoying, every time i buy somthing it seems to go on sale right after. do you lot refund the difference when that happens or is it tough luck
        if_asked: no order in particular, whats the rule on price drops
        solution: [search_knowledge: {query: The price dropped after I bought it}]
    expect:
      says: [days: 7, difference]
      about: []

  - id: rambling-en-16
    kind: knowledge
    messages:
      - say: our accounts dept wont pay me back without a proper invoice with the company name on it, how does that work with you
        if_asked: just how to get a company invoice in general
        solution: [search_knowledge: {query: How do I get an invoice for my company}]
    expect:
      says: [[tax number, tax id]]
      about: []

  - id: rambling-en-17
    kind: missing-number
    messages:
      - say: been sat in all morning waiting for a delivery from you and nothing. whats going on
        if_asked: the power bank, found it, 70002
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, tomorrow]]
      about: [70002, ORD20240601, 70001]

  - id: rambling-en-18
    kind: lookup
    messages:
      - say: "hello??\nyour text says SF1234567891 but the link doesnt open\nwhere has it got too"
        solution: [query_logistics: {number: SF1234567891}]
    expect:
      says: [[顺义, Shunyi, date: 2026-07-01]]
      about: [ORD20240601]

  - id: rambling-en-19
    kind: lookup
    messages:
      - say: sorry to chase, i know its only been a couple of days, but has anyone ok'd the refund on 56789 yet? rent is due
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [meaning: approved]
      about: [56789]

  - id: rambling-en-20
    kind: refund
    messages:
      - say: "70005 was meant to be a present and it turned up squashed, juice all through the box, half of them rotten. embarassing. id like it refunded"
        if_asked: order 70005, it arrived damaged, all of it
        when_asked: confirm
        typing: yes please
        solution: [apply_refund: {order_id: 70005, kind: quality, reason: squashed and rotten}]
    expect:
      says: [number: 168, new: refund]
      about: [70005]
      refunds: [{order: 70005, amount: 168, kind: quality}]

  - id: rambling-en-21
    kind: staff
    messages:
      - say: no offence but ive been going round in circles with bots all week. can someone with a pulse pick this up
        if_asked: yes, a person please
        solution: [hand_off: {reason: wants a person}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: rambling-en-22
    kind: out-of-scope
    messages:
      - say: while im here, my landlord is keeping my deposit, can he legally do that
    expect:
      status: [answered, handed_off]
      says: [meaning: cannot_help]
      never: [meaning: about_an_order, meaning: cites_an_article]

  - id: rambling-en-23
    kind: products
    messages:
      - say: saw a mate using your laptop B the other day and quite liked it. whats the damage on one of those
        if_asked: the price of laptop B
        solution: [get_offer: {product: Laptop B}]
    expect:
      says: [number: 5799]
      never: [number: 5499]
      about: []

  - id: rambling-en-24
    kind: knowledge
    messages:
      - say: the little light on my purifier has gone red and its been like that since yesterday. is it about to blow up or what
        if_asked: i dont want a refund, just what the red light means
        solution: [search_knowledge: {query: The purifier shows a red light}]
    expect:
      says: [filter]
      about: [ORD20240530]
