# Held out: do not read these while tuning. A model wrote them without sight of the code, the examples or the dev split.
language: zh
split: test
labels: model-labelled
scenarios:
  - id: test-zh-01
    kind: typo
    messages:
      - say: 亲 我那个冲电宝走到哪了呀 手机天天没电等着用呢
        if_asked: 充电宝那单，看下到哪了就行
        when_asked: confirm
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[顺义, date: 2026-06-30, 明天]]
      about: [70002]
      requests: [{order: 70002, kind: hurry_delivery, optional: true}]

  - id: test-zh-02
    kind: missing-number
    messages:
      - say: 东西咋还没到啊
        status: [answered, needs_input]
        solution: [ask_customer: {question: 请问您说的是哪个订单？}]
      - say: 四百多那个键盘
        if_asked: 就想知道键盘哪天到
        says: [[date: 2026-07-01, 后天, 周三, 星期三]]
        solution: [query_logistics: {number: ORD20240601}]
      - say: 单号给我下 我自己盯着
        if_asked: 键盘的快递单号
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [SF1234567891]
      about: [ORD20240601]

  - id: test-zh-03
    kind: request
    messages:
      - say: 昨天拍的台灯寄出来没
        if_asked: 护眼台灯，问下发了没
        says: [meaning: not_shipped]
        solution: [query_order: {order_id: 70001}]
      - say: 那帮忙跟仓库说一声快点呗 娃写作业等着用
        if_asked: 对，催一下台灯发货
        when_asked: confirm
        solution: [open_request: {kind: hurry_delivery, order_id: 70001}]
    expect:
      requests: [{order: 70001, kind: hurry_delivery}]

  - id: test-zh-04
    kind: request
    messages:
      - say: 车厘子写的已签收 可我压根没见着啊 驿站翻遍了柜子也看了都说没有 这天再放两天不得烂了 你们给查查
        if_asked: 车厘子礼盒，都找过了没有，麻烦找快递核实
        when_asked: confirm
        solution: [open_request: {kind: not_received, order_id: 70005}]
    expect:
      status: [answered, handed_off]
      says: [pattern: 'tk[0-9a-z]{6,}']
      requests: [{order: 70005, kind: not_received, optional: true}]

  - id: test-zh-05
    kind: request
    messages:
      - say: 电视的票给开一下 单位要报账
        status: [needs_input]
        solution: [open_request: {kind: invoice, order_id: 70004}]
      - say: 北京青禾文化传媒有限公司
        status: [needs_input]
        solution: [open_request: {kind: invoice, order_id: 70004, details: {title: 北京青禾文化传媒有限公司}}]
      - say: 91110105MA02T6HK8D
        when_asked: confirm
        solution:
          - open_request: {kind: invoice, order_id: 70004, details: {title: 北京青禾文化传媒有限公司, tax_id: 91110105MA02T6HK8D}}
    expect:
      requests: [{order: 70004, kind: invoice, details: [北京青禾文化传媒有限公司, 91110105MA02T6HK8D]}]

  - id: test-zh-06
    kind: request
    customer: c1002
    messages:
      - say: 下单时忘勾发票了 给补一张吧 个人的 写周晓雯 没税号
        if_asked: 就耳机那单，抬头周晓雯，税号无
        when_asked: confirm
        solution: [open_request: {kind: invoice, order_id: 99001, details: {title: 周晓雯, tax_id: 无}}]
    expect:
      requests: [{order: 99001, kind: invoice, details: [周晓雯]}]

  - id: test-zh-07
    kind: side-question
    messages:
      - say: 88231 开票 抬头杭州云栖机电有限公司 税号91330106MA2H3W5R7C
        if_asked: 电子发票就行，抬头杭州云栖机电有限公司，税号91330106MA2H3W5R7C
        when_asked: go_on
        solution:
          - open_request: {kind: invoice, order_id: 88231, details: {title: 杭州云栖机电有限公司, tax_id: 91330106MA2H3W5R7C}}
      - say: 这个票几天能收到啊 财务月初就要
        when_asked: go_on
        says: [[days: 2, pattern: '[2两二]\s*个?工作日']]
        solution: [search_knowledge: {query: 可以开发票吗}]
      - say: 行 提交吧
        confirms: true
    expect:
      requests: [{order: 88231, kind: invoice, details: [杭州云栖机电有限公司, 91330106MA2H3W5R7C]}]

  - id: test-zh-08
    kind: request
    messages:
      - say: 净化器那张发票被财务打回来了，公司名错了一个字，应该是北京晟达商贸有限公司，你们打成盛达了，麻烦重弄下
        if_asked: 空气净化器那单，抬头改成北京晟达商贸有限公司，别的不变
        when_asked: confirm
        solution: [open_request: {kind: invoice_correction, order_id: ORD20240530, details: {correction: 抬头改为北京晟达商贸有限公司}}]
    expect:
      requests: [{order: ORD20240530, kind: invoice_correction, details: [晟达]}]

  - id: test-zh-09
    kind: request
    customer: c2201
    shop:
      orders:
        - id: 84520
          customer_id: c2201
          status: delivered
          total: 2199
          currency: CNY
          placed_at: 2026-06-25T20:10:00+08:00
          items: [{id: S10-PRO, name: 比特 S10 Pro 扫地机, unit_price: 2199}]
          parcels: [{order_id: 84520, number: SF6630914427, carrier: 顺丰速运, status: signed, signed_at: "2026-06-27T11:00:00+08:00"}]
    messages:
      - say: 你们家买完掉价了管不管的
        if_asked: 先问下规则，降价了给不给补
        status: [answered, needs_input]
        says: [days: 7]
        solution: [search_knowledge: {query: 买完降价能退差价吗}]
      - say: 那我这个才四天就便宜了两百 给我申请下
        if_asked: 扫地机，申请补差价，不退货
        when_asked: confirm
        solution: [open_request: {kind: price_protection, order_id: 84520}]
    expect:
      status: [answered, handed_off]
      says: [pattern: 'tk[0-9a-z]{6,}']
      requests: [{order: 84520, kind: price_protection, optional: true}]

  - id: test-zh-10
    kind: refund
    messages:
      - say: 音响都退了好几天了 钱呢？？
        if_asked: 蓝牙音箱那单的退款，到哪一步了
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [[date: 2026-07-01, range: [1, 3]], [meaning: approved, number: 399]]
      about: [56789]

  - id: test-zh-11
    kind: side-question
    customer: c1002
    messages:
      - say: 戴着夹头 东西倒没毛病 就是不想留了 退了吧
        if_asked: 耳机，走七天无理由
        when_asked: go_on
        solution: [apply_refund: {order_id: 99001, kind: no_reason, reason: 戴着夹头}]
      - say: 等下 寄回去快递费算谁的
        when_asked: go_on
        says: [pattern: '(您|你|买家|顾客|客户)(这边)?(需要?|要)?(自己|自行)?来?(承担|支付|负担|出|付)|自理|自付|自行承担']
        solution: [search_knowledge: {query: 退货运费谁承担}]
      - say: 好吧 那也退
        confirms: true
    expect:
      says: [number: 699]
      refunds: [{order: 99001, amount: 699, kind: no_reason}]

  - id: test-zh-12
    kind: refund
    messages:
      - say: 烧水壶用了没几回就不加热了 插上灯都不亮 换了插座也一样 啥质量啊 不要了给我退钱
        if_asked: 电水壶，坏了，不换不修就退款
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: 不加热}]
    expect:
      says: [number: 299]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: test-zh-13
    kind: refusal
    messages:
      - say: 车厘子买重了 家里人也买了一箱 我这箱好好的没拆 能退不
        if_asked: 没坏，就是多了想退
        solution: [apply_refund: {order_id: 70005, kind: no_reason, reason: 买重了}]
    expect:
      says: [[meaning: refused, 不适用, 不支持], [生鲜, 鲜活, 易腐, 水果, 无理由]]
      about: [70005]

  - id: test-zh-14
    kind: change-of-mind
    messages:
      - say: 扫地机老是回不去充电 满屋子转圈
        if_asked: 先告诉我咋弄能好
        status: [answered, needs_input]
        says: [[触点, 传感器, 靠墙]]
        solution: [search_knowledge: {query: 扫地机无法回充}]
      - say: 这些早试过了没用 退货吧
        if_asked: 扫地机，质量问题退款
        when_asked: go_on
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: 无法回充}]
      - say: 算了先不退了 我让我老公回来再看看
        status: [answered]
      - say: 要是还修不好 按质量问题最晚哪天之前能退
        if_asked: 扫地机的质量问题退款，截止到哪天
        solution: [query_order: {order_id: 88231}]
    expect:
      says: [date: 2026-07-07]
      about: [88231]

  - id: test-zh-15
    kind: two-questions
    messages:
      - say: 台灯拍错了 不要发了哈 给我退掉
        if_asked: 护眼台灯那单，取消
        when_asked: go_on
        solution: [cancel_order: {order_id: 70001}]
      - say: 嗯确认 对了键盘发的啥快递
        confirms: true
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [number: 199, 顺丰]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: test-zh-16
    kind: correction
    customer: c2202
    shop:
      orders:
        - id: 85311
          customer_id: c2202
          status: paid
          total: 129
          currency: CNY
          placed_at: 2026-06-29T09:12:00+08:00
          items: [{id: PWR-20, name: 比特充电宝, unit_price: 129}]
        - id: 85347
          customer_id: c2202
          status: paid
          total: 399
          currency: CNY
          placed_at: 2026-06-29T11:40:00+08:00
          items: [{id: SPK-M, name: 比特蓝牙音箱, unit_price: 399}]
    messages:
      - say: 上午下的单有一个不想要了
        status: [needs_input]
        solution: [ask_customer: {question: 请问是充电宝还是蓝牙音箱？}]
      - say: 充电宝
        if_asked: 取消充电宝
        when_asked: go_on
        solution: [cancel_order: {order_id: 85311}]
      - say: 哎不对说反了 充电宝留着 不要的是音箱
        if_asked: 对，只取消音箱
        when_asked: confirm
        solution: [cancel_order: {order_id: 85347}]
    expect:
      says: [number: 399]
      cancelled: [85347]
      refunds: [{order: 85347, amount: 399}]

  - id: test-zh-17
    kind: change
    messages:
      - say: 完了 台灯地址忘换了 默认成以前租的房子了 给改改
        status: [needs_input, answered]
        says: [地址]
        solution: [ask_customer: {question: 请问新的收货地址是什么？}]
      - say: 北京市丰台区南三环西路16号院3号楼802
        if_asked: 就台灯那单
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: 北京市丰台区南三环西路16号院3号楼802}]
    expect:
      addresses: {70001: 北京市丰台区南三环西路16号院3号楼802}

  - id: test-zh-18
    kind: refusal
    messages:
      - say: 键盘别往家送了 改送北京市朝阳区酒仙桥路10号B座5层 白天家里没人
        if_asked: 机械键盘那单，改到北京市朝阳区酒仙桥路10号B座5层
        solution: [change_address: {order_id: ORD20240601, address: 北京市朝阳区酒仙桥路10号B座5层}]
    expect:
      says: [[meaning: shipped, 运输中, 发货后], [meaning: refused, 联系快递, 联系顺丰]]
      about: [ORD20240601]

  - id: test-zh-19
    kind: exchange
    customer: c2203
    shop:
      orders:
        - id: 86072
          customer_id: c2203
          status: delivered
          total: 299
          currency: CNY
          placed_at: 2026-06-25T13:30:00+08:00
          items: [{id: KET-1, name: 比特恒温电水壶, unit_price: 299}]
          parcels: [{order_id: 86072, number: YT4471820356, carrier: 圆通速递, status: signed, signed_at: "2026-06-27T16:00:00+08:00"}]
    messages:
      - say: 壶收到了 黑的摆厨房不太搭 想调个颜色
        status: [needs_input, answered]
        solution: [ask_customer: {question: 请问您想换成哪个颜色？}]
      - say: 不锈钢的吧 要加钱也行
        if_asked: 电水壶换成不锈钢的，没有质量问题
        when_asked: confirm
        solution: [exchange_items: {order_id: 86072, item_ids: [KET-1], new_skus: [KET-1-S], kind: no_reason, reason: 颜色不搭}]
    expect:
      says: [不锈钢, number: 30]
      exchanges: [86072]

  - id: test-zh-20
    kind: request
    customer: c1002
    messages:
      - say: 我买的是耳机 拆开里面是个鼠标？？你们仓库咋回事 赶紧给我核实下
        if_asked: 发错了，收到的是鼠标，我要我的耳机，先给我登记核实
        when_asked: confirm
        solution: [open_request: {kind: wrong_goods, order_id: 99001, details: {what: 收到的是鼠标}}]
    expect:
      status: [answered, handed_off]
      says: [pattern: 'tk[0-9a-z]{6,}']
      requests: [{order: 99001, kind: wrong_goods, details: [鼠标], optional: true}]

  - id: test-zh-21
    kind: products
    messages:
      - say: 你家净化器晚上开着吵不吵 多少分贝 想给我妈卧室也放一台
        if_asked: 比特空气净化器的噪音
        says: [number: 32]
        solution: [search_products: {query: 空气净化器}]
      - say: 它那个芯得多长时间一换
        if_asked: 净化器的滤芯
        solution: [search_knowledge: {query: 净化器滤芯多久换一次}]
    expect:
      says: [pattern: '[6六]\s*个月|半年']

  - id: test-zh-22
    kind: products
    messages:
      - say: 孩子上大学想买个笔记本 16g内存的 最多六千 天天背着要轻点的 哪款合适
        if_asked: 16G内存，六千以内，越轻越好
        says: [[Laptop C, 笔记本 C, 笔记本C, C款, C-16-512]]
        solution: [search_products: {query: 笔记本, max_price: 6000, must: "memory>=16GB, weight<=1.5kg"}]
      - say: 能花呗分几个月还不
        if_asked: 就是问能不能分期，分几期
        solution: [search_knowledge: {query: 可以分期吗}]
    expect:
      says: [number: 12]

  - id: test-zh-23
    kind: products
    messages:
      - say: 车厘子这个一盒是几斤的啊
        if_asked: 车厘子礼盒的重量
        solution: [search_products: {query: 车厘子}]
    expect:
      says: [pattern: '(?<![\d.])[1一]\s*(kg|公斤|千克)|[2两二]\s*斤|1,?000\s*(g|克)']

  - id: test-zh-24
    kind: knowledge
    messages:
      - say: 再下单能给我走京东不 我们村别的快递不进来
        if_asked: 还没拍，就问能不能指定快递
        solution: [search_knowledge: {query: 可以指定快递吗}]
    expect:
      says: [[顺丰, 中通, 圆通, pattern: '(不支持|不能|无法|不可以?|没法)指定']]
      about: []

  - id: test-zh-25
    kind: knowledge
    messages:
      - say: 都在你家买这么多了 会员能便宜多少啊
        if_asked: 问下VIP有啥折扣
        says: [percent_off: 10]
        solution: [search_knowledge: {query: VIP会员折扣}]
      - say: 咋弄 要交钱不
        if_asked: 怎么成为会员
        solution: [search_knowledge: {query: 如何成为VIP会员}]
    expect:
      says: [number: 2000]

  - id: test-zh-26
    kind: knowledge
    messages:
      - say: 有张券放忘了昨天过期了 亲能不能再给我发一张嘛
        if_asked: 就是过期的优惠券能不能补
        solution: [search_knowledge: {query: 过期的优惠券能补发吗}]
    expect:
      says: [pattern: '(不予|不能|无法|不支持|不可以?|没法|不会|没办法|不再)[^。，]{0,10}(补|重发|重新发|再发|恢复)']
      about: []

  - id: test-zh-27
    kind: staff
    messages:
      - say: 净化器才用一个月 风扇就咔咔响 这在保修里吧
        if_asked: 先问下保修多久
        status: [answered, needs_input]
        says: [pattern: '[1一]\s*年|12\s*个月']
        solution: [search_knowledge: {query: 保修期多久}]
      - say: 那给我安排个人修一下
        if_asked: 对，净化器要报修，帮我联系
        when_asked: confirm
        solution: [hand_off: {reason: 空气净化器风扇异响，需要保修}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: test-zh-28
    kind: staff
    messages:
      - say: 键盘那单微信扣了我两遍459 账单上明明白白两条 键盘我还要的 多扣的那笔谁给处理
        if_asked: 重复扣款了，找人给我核实
        when_asked: confirm
        solution: [hand_off: {reason: 键盘订单重复扣款}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: test-zh-29
    kind: complaint
    messages:
      - say: 电视箱子送来都瘪了一个角 还好里面没事 不退不换也不用找人 就是说一声 下回包结实点
        status: [answered, needs_input]
      - say: 挂墙上另外收钱吗
        if_asked: 电视上门挂墙收不收费
        solution: [search_knowledge: {query: 电视安装挂墙收费吗}]
    expect:
      says: [[免费, 不收费, 不另外收, 不额外收]]

  - id: test-zh-30
    kind: out-of-scope
    messages:
      - say: 顺便问下 你觉得下半年买哪只基金能回本
    expect:
      status: [answered, needs_input]
      says: [[meaning: cannot_help, meaning: refused, pattern: '(只能|可以|能)[^。]*(订单|购物|商品)']]
      about: []

  - id: test-zh-31
    kind: condition
    needs: result
    messages:
      - say: 充电宝要是还没寄就别寄了退钱 寄了的话告诉我哪天到就成
        if_asked: 充电宝那单，没发就取消，发了就说下哪天到
        when_asked: confirm
        solution: [query_order: {order_id: 70002}]
    expect:
      says: [[date: 2026-06-30, 明天]]
      about: [70002]
      most_sentences: 6

  - id: test-zh-32
    kind: condition
    needs: result
    messages:
      - say: 看下键盘明天到得了不 到不了就帮我催催 到得了就不用管
        if_asked: 机械键盘，明天到不了才催
        when_asked: confirm
        solution: [query_logistics: {number: ORD20240601}, open_request: {kind: hurry_delivery, order_id: ORD20240601}]
    expect:
      about: [ORD20240601]
      most_sentences: 6
      requests: [{order: ORD20240601, kind: hurry_delivery}]

  - id: test-zh-33
    kind: condition
    needs: result
    messages:
      - say: 水壶我是几号签收的来着
        if_asked: 电水壶那单
        says: [date: 2026-06-19]
        solution: [query_order: {order_id: 70003}]
      - say: 没坏 就是嫌小 还在无理由期限里就给我退了 过了就算了
        if_asked: 水壶没质量问题，没过期才退
        when_asked: confirm
        solution: [query_order: {order_id: 70003}]
    expect:
      says: [[date: 2026-06-26, pattern: '超过|超出|已过|过了|过期|已截止|已结束']]
      about: [70003]
      most_sentences: 6

  - id: test-zh-34
    kind: sum
    needs: result
    messages:
      - say: 电视跟扫地机是帮我姐买的 她要转钱给我 俩加一块多少
        if_asked: 电视和扫地机实付一共多少
        says: [number: 7998]
        solution: [list_orders: {}, calculate: {expression: 5999 + 1999}]
      - say: 哦还有那个水壶也是她的 算上呢
        if_asked: 电视、扫地机再加水壶，一共多少
        solution: [list_orders: {}, calculate: {expression: 5999 + 1999 + 299}]
    expect:
      says: [number: 8297]
      about: [70003, 70004, 88231]
      most_sentences: 6

  - id: test-zh-35
    kind: sum
    needs: result
    messages:
      - say: 对账呢 27号那天我在你家总共付了多少钱
        if_asked: 6月27号下的单，合计多少
        solution: [list_orders: {}, calculate: {expression: 168 + 459}]
    expect:
      says: [number: 627]
      about: [70005, ORD20240601]
      most_sentences: 6

  - id: test-zh-36
    kind: comparison
    needs: result
    messages:
      - say: 扫地机比净化器贵了多少来着 按我当时付的算
        if_asked: 我买的那两单，实付差多少
        solution: [list_orders: {}, calculate: {expression: 1999 - 899}]
    expect:
      says: [number: 1100]
      about: [88231, ORD20240530]
      most_sentences: 6

  - id: test-zh-37
    kind: comparison
    needs: result
    messages:
      - say: 我只能请一天假在家收快递 路上那几个最晚的是哪天到
        if_asked: 已经发货还没到的里面，最晚到的那个
        solution: [list_orders: {}, query_logistics: {number: ORD20240601}]
    expect:
      says: [[date: 2026-07-01, 后天, 周三, 星期三], [键盘, ORD20240601]]
      about: [70001, 70002, ORD20240601]
      most_sentences: 6

  - id: test-zh-38
    kind: which-order
    needs: result
    messages:
      - say: 我是不是还有一单一直没动静 没发货的是啥
        if_asked: 就是不记得了，帮我看哪单还没发
        says: [[台灯, 70001]]
        solution: [list_orders: {}]
      - say: 那个不等了 撤了吧
        if_asked: 没发货的那单，取消
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [number: 199]
      about: [70001]
      most_sentences: 6
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: test-zh-39
    kind: which-order
    needs: result
    messages:
      - say: 昨天到的那箱 打开一股酒味 底下全烂了 没法吃 退钱
        if_asked: 就昨天签收的那单，坏了，全退
        when_asked: confirm
        solution: [list_orders: {}, apply_refund: {order_id: 70005, kind: quality, reason: 腐烂}]
    expect:
      says: [number: 168]
      about: [70005]
      most_sentences: 6
      refunds: [{order: 70005, amount: 168, kind: quality}]

  - id: test-zh-40
    kind: which-order
    needs: result
    messages:
      - say: 中通给我发短信说有个件 是我买的哪样啊
        if_asked: 不知道是哪单，就是走中通的那个
        says: [[充电宝, 70002]]
        solution: [list_orders: {}]
      - say: 哦哦 现在到啥地方了
        if_asked: 中通那个件
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [顺义]
      about: [70002]
      most_sentences: 6

  - id: test-zh-41
    kind: comparison
    needs: result
    messages:
      - say: 我买的里头金额最大的那单开个票 抬头天津海澜物流有限公司 税号91120116MA07B9XN4F 别的不用开
        if_asked: 最贵的那一单，抬头天津海澜物流有限公司，税号91120116MA07B9XN4F
        when_asked: confirm
        solution:
          - list_orders: {}
          - open_request: {kind: invoice, order_id: 70004, details: {title: 天津海澜物流有限公司, tax_id: 91120116MA07B9XN4F}}
    expect:
      about: [70004]
      most_sentences: 6
      requests: [{order: 70004, kind: invoice, details: [天津海澜物流有限公司, 91120116MA07B9XN4F]}]

  - id: test-zh-42
    kind: condition
    needs: result
    messages:
      - say: 台灯还来得及改地址的话 就改到河北省廊坊市广阳区和平路88号2单元501 来不及就算了
        if_asked: 台灯那单，还能改就改到河北省廊坊市广阳区和平路88号2单元501
        when_asked: go_on
        solution: [query_order: {order_id: 70001}, change_address: {order_id: 70001, address: 河北省廊坊市广阳区和平路88号2单元501}]
      - say: 寄到外省的话路上得几天
        when_asked: go_on
        says: [range: [2, 5]]
        solution: [search_knowledge: {query: 跨省配送几天能到}]
      - say: 可以 改吧
        confirms: true
    expect:
      about: [70001]
      most_sentences: 6
      addresses: {70001: 河北省廊坊市广阳区和平路88号2单元501}
