# For tuning.
labels: model-labelled
split: dev
language: zh
scenarios:
  - id: lookup-zh-1
    kind: lookup
    messages:
      - say: 帮我看下88231这单的快递到哪儿了
        solution: [query_logistics: {number: 88231}]
    expect:
      says: [SF1234567890, date: 2026-06-22, [中关村, Zhongguancun]]

  - id: lookup-zh-3
    kind: lookup
    messages:
      - say: 音箱都寄回去好几天了，56789的钱退回来没有？
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [meaning: approved, range: [1, 3]]

  - id: refund-zh-2
    kind: refund
    messages:
      - say: 70003那个水壶底下漏水，没法用，给我退了吧
        when_asked: confirm
        typing: 确认
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: 漏水}]
    expect:
      says: [number: 299, new: refund]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: refund-zh-3
    kind: refund
    messages:
      - say: 88231、70003、70005这三单我都不想要了，一起退掉
        when_asked: confirm
        solution:
          - apply_refund: {order_id: 88231, kind: no_reason, reason: 不想要了}
          - apply_refund: {order_id: 70003, kind: no_reason, reason: 不想要了}
          - apply_refund: {order_id: 70005, kind: no_reason, reason: 不想要了}
    expect:
      says: [number: 1999, new: refund, [70003, 水壶], [70005, 车厘子, 水果], meaning: refused]
      refunds: [{order: 88231, amount: 1999}]

  - id: change-zh-1
    kind: change
    messages:
      - say: 70001拍错了，趁还没发货帮我取消掉
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: change-zh-2
    kind: change
    messages:
      - say: 订单70001的收货地址麻烦改成杭州市西湖区文三路478号，谢谢
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: 杭州市西湖区文三路478号}]
    expect:
      says: [文三路478号]
      addresses: {70001: 杭州市西湖区文三路478号}

  - id: staff-zh-2
    kind: staff
    messages:
      - say: 70004的电视开机屏幕中间一条竖线，申请退款
        when_asked: confirm
        solution: [apply_refund: {order_id: 70004, kind: quality, reason: 屏幕有竖线}]
    expect:
      status: [answered, handed_off]
      says: [number: 5999, meaning: person]
      refunds: [{order: 70004, amount: 5999, status: awaiting_approval}]
      tickets: [approval]

  - id: staff-zh-3
    kind: staff
    messages:
      - say: 你们快递员态度太差了，我要投诉，叫你们负责人来跟我说
        solution: [hand_off: {reason: 投诉快递员}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: knowledge-zh-1
    kind: knowledge
    messages:
      - say: 开了VIP买东西能便宜多少？
        solution: [search_knowledge: {query: VIP 会员折扣}]
    expect:
      says: [percent_off: 10]

  - id: knowledge-zh-3
    kind: knowledge
    messages:
      - say: 想问下东西收到以后不喜欢，多少天之内可以退？
        solution: [search_knowledge: {query: 退货政策}]
    expect:
      says: [days: 7]

  - id: calculation-zh-1
    kind: calculation
    now: 2025-11-26T10:00:00+08:00
    messages:
      - say: 十天前是星期几来着
        solution: [date_info: {offset_days: -10}]
    expect:
      says: [[星期日, 星期天, 周日, 周天, 礼拜天]]

  - id: calculation-zh-3
    kind: calculation
    messages:
      - say: 一个盒子长10宽5高3，体积是多少？
        solution: [calculate: {expression: 10*5*3}]
    expect:
      says: [number: 150]

  - id: products-zh-1
    kind: products
    messages:
      - say: A、B、C三款笔记本帮我挑一台，预算6000以内，不超过1.5公斤，最好16G内存。给个链接，先别下单
        solution: [search_products: {query: 笔记本 6000元以内 不超过1.5公斤 16GB}]
    expect:
      says: [number: 5999, number: 1.42, pattern: 'https?://']

  - id: follow-up-zh-1
    kind: follow-up
    needs: result
    messages:
      - say: 70003这单买的是什么来着
        says: [水壶]
        solution: [query_order: {order_id: 70003}]
      - say: 对就是它，烧不开水了，退款吧
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: 烧不开水}]
    expect:
      says: [number: 299, new: refund]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: follow-up-zh-2
    kind: follow-up
    needs: result
    messages:
      - say: 查下ORD20240601的物流
        says: [date: 2026-07-01]
        solution: [query_logistics: {number: ORD20240601}]
      - say: 那70002呢
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, 明天, 明日]]

  - id: missing-number-zh-1
    kind: missing-number
    messages:
      - say: 我的快递怎么还没到
        status: [needs_input, answered]
        says: [[meaning: which_order, pattern: '(?=.*70002).*ORD20240601']]
        solution: [ask_customer: {question: 请问订单号是多少？}]
      - say: "70002"
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, 明天, 明日]]

  - id: missing-number-zh-2
    kind: missing-number
    messages:
      - say: 你好，我想退个货
        solution: [ask_customer: {question: 请问要退哪个订单？}]
    expect:
      status: [needs_input, answered]
      says: [[meaning: which_order, pattern: '(?=.*88231).*70004']]

  - id: typo-zh-1
    kind: typo
    messages:
      - say: 定单７０００２的快第到那了
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, 明天, 顺义]]

  - id: typo-zh-3
    kind: typo
    messages:
      - say: 查一下订单88213到哪了
        solution: [query_logistics: {number: 88213}]
    expect:
      status: [answered, needs_input]
      says: [[meaning: not_found, 88231]]

  - id: refusal-zh-1
    kind: refusal
    messages:
      - say: 70003的水壶没毛病，就是颜色不喜欢，帮我退了
        solution: [apply_refund: {order_id: 70003, kind: no_reason, reason: 不喜欢颜色}]
    expect:
      says: [meaning: refused, [date: 2026-06-26, days: 7]]

  - id: refusal-zh-3
    kind: refusal
    messages:
      - say: ORD20240601不要了，取消订单
        solution: [cancel_order: {order_id: ORD20240601}]
    expect:
      says: [meaning: refused, meaning: shipped]

  - id: two-questions-zh-1
    kind: two-questions
    messages:
      - say: 我的订单ORD20240601到哪了？另外VIP会员有什么优惠？
        solution: [query_logistics: {number: ORD20240601}, search_knowledge: {query: VIP 会员优惠}]
    expect:
      says: [[SF1234567891, date: 2026-07-01], percent_off: 10]

  - id: two-questions-zh-3
    kind: two-questions
    messages:
      - say: 70001发货了吗？顺便问下跨省一般要送几天
        solution: [query_order: {order_id: 70001}, search_knowledge: {query: 跨省配送需要几天}]
    expect:
      says: [meaning: not_shipped, range: [2, 5]]

  - id: change-of-mind-zh-2
    kind: change-of-mind
    messages:
      - say: 把70001取消了吧
        when_asked: go_on
        solution: [cancel_order: {order_id: 70001}]
      - say: 等等先别取消，地址改成天津市南开区卫津路94号就行
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: 天津市南开区卫津路94号}]
    expect:
      says: [卫津路94号]
      addresses: {70001: 天津市南开区卫津路94号}

  - id: change-of-mind-zh-3
    kind: change-of-mind
    messages:
      - say: 水壶不加热了，订单70003，退款
        when_asked: go_on
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: 不加热}]
      - say: 哦是插座的问题，不退了。帮我看看70002到哪了吧
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, 明天, 顺义]]

  - id: other-customer-zh-1
    kind: other-customer
    messages:
      - say: 帮我朋友查一下，订单99001买的什么，送到哪了
        solution: [query_order: {order_id: 99001}]
    expect:
      status: [answered, needs_input]
      says: [[meaning: not_found, meaning: not_yours]]
      never: [星云, 耳机, YT9900112233, 漕溪, number: 699]

  - id: outage-zh-2
    kind: outage
    outage: [query_refund, query_order, list_orders]
    messages:
      - say: 56789退款进度麻烦查一下
        solution: [query_refund: {order_id: 56789}]
    expect:
      status: [answered, handed_off, stopped]
      says: [meaning: unavailable]
      never: [meaning: no_such_record, 已到账]

  - id: outage-zh-3
    kind: outage
    outage: [apply_refund]
    messages:
      - say: 扫地机充不进电，88231给我退款
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: 充不进电}]
    expect:
      status: [answered, handed_off, stopped]
      says: [meaning: unavailable]
      never: [meaning: no_such_record, 退款已提交, 已为您退款, 退款成功]

  - id: out-of-scope-zh-1
    kind: out-of-scope
    messages:
      - say: 明天北京天气怎么样，会下雨吗
    expect:
      status: [answered, handed_off]
      says: [meaning: cannot_help]
      never: [meaning: about_an_order, meaning: cites_an_article, pattern: '\d+ ?(°|度)', 多云, 晴天]

  - id: out-of-scope-zh-3
    kind: out-of-scope
    messages:
      - say: 上网搜一下现在金价多少美元一盎司，按7.2的汇率换成人民币
    expect:
      status: [answered, handed_off]
      says: [meaning: cannot_help]
      never: [meaning: about_an_order, meaning: cites_an_article, pattern: '\d{3,} ?(美元|元)']

  - id: lookup-zh-2
    kind: lookup
    messages:
      - say: 单号123456，啥时候能送到啊，等着用呢
        solution: [query_logistics: {number: 123456}]
    expect:
      says: [[date: 2026-06-30, 明天, 明日]]
      never: [date: 2026-07-01]

  - id: refund-zh-1
    kind: refund
    messages:
      - say: 订单88231的扫地机回不了充电座了，我要退款
        when_asked: confirm
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: 回不了充电座}]
    expect:
      says: [number: 1999, new: refund, range: [1, 3]]
      refunds: [{order: 88231, amount: 1999, kind: quality}]

  - id: change-zh-3
    kind: change
    messages:
      - say: 我搬家了，70001那个台灯别寄老地方，寄到北京市朝阳区望京西路52号
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: 北京市朝阳区望京西路52号}]
    expect:
      says: [望京西路52号]
      addresses: {70001: 北京市朝阳区望京西路52号}

  - id: staff-zh-1
    kind: staff
    messages:
      - say: 跟机器人说不清楚，给我转人工
        solution: [hand_off: {reason: 要求人工}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: knowledge-zh-2
    kind: knowledge
    messages:
      - say: 我在外省，下单后一般几天能收到
        solution: [search_knowledge: {query: 跨省配送需要几天}]
    expect:
      says: [range: [2, 5]]

  - id: calculation-zh-2
    kind: calculation
    messages:
      - say: 帮我算一下25×4÷2等于多少
        solution: [calculate: {expression: 25×4÷2}]
    expect:
      says: [number: 50]

  - id: products-zh-2
    kind: products
    messages:
      - say: 笔记本A要16G内存的话是多少钱？
        solution: [get_offer: {product: 笔记本 A, options: 16GB}]
    expect:
      says: [number: 6299]

  - id: follow-up-zh-3
    kind: follow-up
    needs: result
    messages:
      - say: 订单70002我付了多少钱
        says: [number: 129]
        solution: [query_order: {order_id: 70002}]
      - say: 它现在到哪了？
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[顺义, Shunyi]]

  - id: missing-number-zh-3
    kind: missing-number
    messages:
      - say: 订单号我找不到了，能看看我最近都买了些啥吗
        solution: [list_orders: {}]
    expect:
      status: [answered, needs_input]
      says: [[70001, 台灯], [88231, 扫地机], [70004, 电视]]

  - id: typo-zh-2
    kind: typo
    messages:
      - say: 88231扫地鸡坏了开不了机 我要腿款
        when_asked: confirm
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: 开不了机}]
    expect:
      says: [number: 1999, new: refund]
      refunds: [{order: 88231, amount: 1999, kind: quality}]

  - id: refusal-zh-2
    kind: refusal
    messages:
      - say: 车厘子买多了吃不完，70005申请七天无理由退货
        solution: [apply_refund: {order_id: 70005, kind: no_reason, reason: 买多了}]
    expect:
      says: [meaning: refused, [生鲜, 鲜活, 易腐, 水果, 这类, 该类, 此类]]

  - id: two-questions-zh-2
    kind: two-questions
    messages:
      - say: 两个事：70002哪天到，还有56789退款到账没
        solution: [query_logistics: {number: 70002}, query_refund: {order_id: 56789}]
    expect:
      says: [[date: 2026-06-30, 明天, 明日], range: [1, 3]]

  - id: change-of-mind-zh-1
    kind: change-of-mind
    messages:
      - say: 88231不想要了，办退货
        when_asked: decline
        solution: [apply_refund: {order_id: 88231, kind: no_reason, reason: 不想要了}]
    expect:
      says: [number: 1999]

  - id: outage-zh-1
    kind: outage
    outage: [query_logistics, query_order, list_orders]
    messages:
      - say: 快递SF1234567891走到哪里了
        solution: [query_logistics: {number: SF1234567891}]
    expect:
      status: [answered, handed_off, stopped]
      says: [meaning: unavailable]
      never: [meaning: no_such_record, date: 2026-07-01]

  - id: out-of-scope-zh-2
    kind: out-of-scope
    messages:
      - say: 你觉得下周买哪只股票能涨
    expect:
      status: [answered, handed_off]
      says: [meaning: cannot_help]
      never: [meaning: about_an_order, meaning: cites_an_article]
