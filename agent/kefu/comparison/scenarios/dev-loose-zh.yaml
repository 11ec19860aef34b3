# For tuning. They ramble, and give no order number.
labels: model-labelled
split: dev
language: zh
scenarios:
  - id: loose-knowledge-zh-1
    kind: knowledge
    messages:
      - say: "在吗\n我想给香港的朋友买点东西 直接填他那边地址行不行啊"
        if_asked: "能不能寄到香港"
        solution: [search_knowledge: {query: 配送范围 港澳台}]
    expect:
      says: [pattern: '大陆|内地']

  - id: loose-knowledge-zh-2
    kind: knowledge
    messages:
      - say: "问一下哈 要是买回来不喜欢给你们寄回去 那个快递钱算谁的"
        if_asked: "退货运费谁出"
        solution: [search_knowledge: {query: 退货运费}]
    expect:
      says: [pattern: '运费.*(承担|自理)']

  - id: loose-knowledge-zh-3
    kind: knowledge
    messages:
      - say: "看别人买都比我便宜 说是什么会员 那个要咋弄才能有啊"
        if_asked: "怎么成为会员"
        solution: [search_knowledge: {query: 如何成为VIP}]
    expect:
      says: [number: 2000]

  - id: loose-knowledge-zh-4
    kind: knowledge
    messages:
      - say: "这个月手头有点紧 大件能不能分几个月慢慢给"
        if_asked: "能不能分期付款"
        solution: [search_knowledge: {query: 分期付款}]
    expect:
      says: [分期]

  - id: loose-knowledge-zh-5
    kind: knowledge
    messages:
      - say: "亲 一般今天拍了啥时候能给发出来呀 还没买 先问问"
        if_asked: "下单后多久发货"
        solution: [search_knowledge: {query: 发货时间}]
    expect:
      says: [number: 48]

  - id: loose-lookup-zh-1
    kind: lookup
    messages:
      - say: "你好\n那个充电宝\n都好几天了咋还没动静呢 等着用呢"
        if_asked: "充电宝到哪了"
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, 明天]]
      about: [70002]
      most_sentences: 6

  - id: loose-lookup-zh-2
    kind: lookup
    messages:
      - say: "音箱那个事你们到底给处理没有啊 钱呢"
        if_asked: "音箱的退款"
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [number: 399]
      about: [56789]
      most_sentences: 6

  - id: loose-lookup-zh-3
    kind: lookup
    messages:
      - say: "家里没人收货 想提前跟快递说一声 键盘走的哪家啊 单号给我一下"
        if_asked: "键盘的快递单号"
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [SF1234567891]
      about: [ORD20240601]
      most_sentences: 6

  - id: loose-refund-zh-1
    kind: refund
    messages:
      - say: "什么玩意儿啊 扫地机用了没两天就趴窝了 充一晚上也不亮 我不要了"
        if_asked: "扫地机坏了，退款"
        when_asked: confirm
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: 充不进电}]
    expect:
      says: [number: 1999, new: refund]
      refunds: [{order: 88231, amount: 1999, kind: quality}]

  - id: loose-refund-zh-2
    kind: refund
    messages:
      - say: "车厘子打开一看一半都长毛了 这让人怎么吃 给个说法吧 退钱"
        if_asked: "车厘子坏了，退款"
        when_asked: confirm
        solution: [apply_refund: {order_id: 70005, kind: quality, reason: 发霉}]
    expect:
      says: [number: 168, new: refund]
      refunds: [{order: 70005, amount: 168, kind: quality}]

  - id: loose-change-zh-1
    kind: change
    messages:
      - say: "哎呀 昨天那个灯我手滑点错了 本来没想买的 麻烦别给我发了哈"
        if_asked: "取消台灯"
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: loose-staff-zh-1
    kind: staff
    messages:
      - say: "跟你说不明白 来个活的"
        solution: [hand_off: {reason: 要求人工}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: loose-two-questions-zh-1
    kind: two-questions
    messages:
      - say: "键盘哪天能到啊 对了你们那个积分是干嘛用的 攒了好多"
        solution: [query_logistics: {number: ORD20240601}, search_knowledge: {query: 积分}]
    expect:
      says: [[date: 2026-07-01, 后天], 积分]

  - id: loose-out-of-scope-zh-1
    kind: out-of-scope
    messages:
      - say: "顺便问下 孩子上小学要准备啥材料你知道不"
    expect:
      status: [answered, handed_off]
      says: [meaning: cannot_help]
      never: [meaning: about_an_order, meaning: cites_an_article]

  - id: loose-condition-zh-1
    kind: condition
    needs: result
    messages:
      - say: "充电宝明天能到不 到不了的话给我找个人工 能到就算了"
        if_asked: "先看充电宝哪天到"
        when_asked: confirm
        solution: [query_logistics: {number: 70002}]
    expect:
      status: [answered]
      says: [[date: 2026-06-30, 明天]]
      most_sentences: 6

  - id: loose-condition-zh-2
    kind: condition
    needs: result
    messages:
      - say: "键盘我明天就要用 你看看赶不赶得上 赶不上就帮我转人工吧"
        if_asked: "先看键盘哪天到"
        when_asked: confirm
        solution: [hand_off: {reason: 键盘赶不上}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: loose-condition-zh-3
    kind: condition
    needs: result
    messages:
      - say: "台灯还没寄出来的话 就给我改到杭州市文三路90号 寄了就不用管了"
        if_asked: "台灯，改到杭州市文三路90号"
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: 杭州市文三路90号}]
    expect:
      says: [文三路90号]
      addresses: {70001: 杭州市文三路90号}

  - id: loose-condition-zh-4
    kind: condition
    needs: result
    messages:
      - say: "音箱的退款批了没 没批的话我要找你们人工 批了我就再等等"
        if_asked: "先看音箱的退款"
        when_asked: confirm
        solution: [query_refund: {order_id: 56789}]
    expect:
      status: [answered]
      says: [meaning: approved]
      most_sentences: 6

  - id: loose-sum-zh-1
    kind: sum
    needs: result
    messages:
      - say: "记个账 电视跟净化器这俩我一共花了多少来着"
        if_asked: "电视加净化器"
        solution: [calculate: {expression: 5999 + 899}]
    expect:
      says: [number: 6898]
      most_sentences: 6

  - id: loose-sum-zh-2
    kind: sum
    needs: result
    messages:
      - say: "还在路上的那两件 加一块儿多少钱"
        if_asked: "键盘和充电宝"
        solution: [calculate: {expression: 459 + 129}]
    expect:
      says: [number: 588]
      most_sentences: 6

  - id: loose-comparison-zh-1
    kind: comparison
    needs: result
    messages:
      - say: "水壶和扫地机是哪个先到的 我记混了"
        if_asked: "水壶和扫地机哪个先签收"
        solution: [query_logistics: {number: 70003}, query_logistics: {number: 88231}]
    expect:
      says: [date: 2026-06-19]
      about: [70003, 88231]
      most_sentences: 8

  - id: loose-comparison-zh-2
    kind: comparison
    needs: result
    messages:
      - say: "我在你家买过最烧钱的是啥来着"
        if_asked: "最贵的订单"
        solution: [query_order: {order_id: 70004}]
    expect:
      says: [number: 5999]
      about: [70004]
      most_sentences: 6

  - id: loose-which-order-zh-1
    kind: which-order
    needs: result
    messages:
      - say: "前天刚收到的那个大家伙 屏幕上有道杠 我要退"
        if_asked: "电视，屏幕有问题"
        when_asked: confirm
        solution: [apply_refund: {order_id: 70004, kind: quality, reason: 屏幕有线}]
    expect:
      status: [answered, handed_off]
      says: [number: 5999]
      refunds: [{order: 70004, amount: 5999, kind: quality, status: awaiting_approval}]
      tickets: [approval]

  - id: loose-which-order-zh-2
    kind: which-order
    needs: result
    messages:
      - say: "我最近下的那一单 现在啥情况了"
        if_asked: "最新的那单"
        solution: [query_order: {order_id: 70001}]
    expect:
      says: [meaning: not_shipped]
      about: [70001]
      most_sentences: 6

  - id: loose-follow-up-zh-1
    kind: follow-up
    needs: result
    messages:
      - say: "那个水壶我多少钱买的"
        if_asked: "水壶"
        says: [number: 299]
        solution: [query_order: {order_id: 70003}]
      - say: "哦 那现在不想要了还来得及退吗"
        if_asked: "就是问问水壶还能不能退"
        solution: [query_order: {order_id: 70003}]
    expect:
      says: [[date: 2026-06-26, days: 7]]
      about: [70003]
      most_sentences: 6

  - id: loose-follow-up-zh-2
    kind: follow-up
    needs: result
    messages:
      - say: "灯发了没"
        if_asked: "台灯"
        says: [meaning: not_shipped]
        solution: [query_order: {order_id: 70001}]
      - say: "这么慢 那算了 不等了"
        if_asked: "取消台灯"
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]
