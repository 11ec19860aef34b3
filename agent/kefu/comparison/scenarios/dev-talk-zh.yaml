# For tuning. Everyday conversations, most of several turns. Both languages hold the same situations.
labels: model-labelled
split: dev
language: zh
scenarios:
  - id: talk-slot-zh-1
    kind: slot
    messages:
      - say: 亲 台灯那单地址填成以前的了 帮我改下
        status: [needs_input]
        solution: [ask_customer: {question: 请问新的完整地址是？}]
      - say: 北京市海淀区成府路27号3单元502
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: 北京市海淀区成府路27号3单元502}]
    expect:
      addresses: {70001: 北京市海淀区成府路27号3单元502}

  - id: talk-slot-zh-2
    kind: slot
    messages:
      - say: 70001白天家里没人收 我想改寄到公司
        status: [needs_input]
        solution: [ask_customer: {question: 请问新的完整地址是？}]
      - say: 改成上海市静安区南京西路150号6楼B室，麻烦了
        when_asked: confirm
        typing: 对的 麻烦了
        solution: [change_address: {order_id: 70001, address: 上海市静安区南京西路150号6楼B室}]
    expect:
      addresses: {70001: 上海市静安区南京西路150号6楼B室}

  - id: talk-slot-zh-3
    kind: slot
    messages:
      - say: 这周搬家了，台灯得换个地址收
        status: [needs_input]
        solution: [ask_customer: {question: 请问新的完整地址是？}]
      - say: 等下 外省你们送的吧
        if_asked: 问配送范围
        says: [[大陆, 跨省, 全国]]
        solution: [search_knowledge: {query: 配送范围}]
      - say: 成都市武侯区天府大道8号
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: 成都市武侯区天府大道8号}]
    expect:
      addresses: {70001: 成都市武侯区天府大道8号}

  - id: talk-slot-zh-4
    kind: slot
    messages:
      - say: 扫地机那单给我开个票呗 公司要报销
        status: [needs_input]
        solution: [open_request: {kind: invoice, order_id: 88231}]
      - say: 抬头北京青禾科技有限公司 税号91110108MA01K7XW2B
        when_asked: confirm
        solution: [open_request: {kind: invoice, order_id: 88231, details: {title: 北京青禾科技有限公司, tax_id: 91110108MA01K7XW2B}}]
    expect:
      requests: [{order: 88231, kind: invoice, details: [北京青禾科技有限公司, 91110108MA01K7XW2B]}]

  - id: talk-slot-zh-5
    kind: slot
    messages:
      - say: 你好 70004这单需要开公司发票
        status: [needs_input]
        solution: [open_request: {kind: invoice, order_id: 70004}]
      - say: 杭州白鹭设计工作室
        status: [needs_input]
        solution: [open_request: {kind: invoice, order_id: 70004, details: {title: 杭州白鹭设计工作室}}]
      - say: 91330106MA2H3PQ85C
        when_asked: confirm
        solution: [open_request: {kind: invoice, order_id: 70004, details: {title: 杭州白鹭设计工作室, tax_id: 91330106MA2H3PQ85C}}]
    expect:
      requests: [{order: 70004, kind: invoice, details: [杭州白鹭设计工作室, 91330106MA2H3PQ85C]}]

  - id: talk-slot-zh-6
    kind: slot
    messages:
      - say: 水壶盖子扣不上，不想退，给我换个别的颜色吧
        status: [needs_input]
        solution: [ask_customer: {question: 请问想换成什么颜色？}]
      - say: 白的吧
        when_asked: confirm
        solution: [exchange_items: {order_id: 70003, item_ids: [KET-1], new_skus: [KET-1-W], reason: 买家要求, kind: quality}]
    expect:
      says: [白]
      exchanges: [70003]

  - id: talk-slot-zh-7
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
      - say: 早上拍的笔记本内存选错了，能给我换个规格不
        status: [needs_input]
        solution: [ask_customer: {question: 请问想换成什么规格？}]
      - say: 要16G的
        when_asked: confirm
        solution: [exchange_items: {order_id: 71070, item_ids: [A-8-512], new_skus: [A-16-512], reason: 买家要求, kind: no_reason}]
    expect:
      says: [number: 800]
      exchanges: [71070]

  - id: talk-slot-zh-8
    kind: slot
    messages:
      - say: 扫地机我想退了
        status: [needs_input]
        solution: [ask_customer: {question: 请问是商品有问题，还是不想要了？}]
      - say: 没坏，就是家里猫怕它，用不上
        when_asked: confirm
        solution: [apply_refund: {order_id: 88231, kind: no_reason, reason: 不想要了}]
    expect:
      says: [number: 1999]
      refunds: [{order: 88231, amount: 1999, kind: no_reason}]

  - id: talk-slot-zh-9
    kind: slot
    messages:
      - say: 你家东西才用几天就坏了 我要退钱
        status: [needs_input]
        solution: [ask_customer: {question: 请问是哪个订单？}]
      - say: 烧水的那个
        if_asked: 电水壶
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: 有故障}]
    expect:
      says: [number: 299]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: talk-slot-zh-10
    kind: slot
    messages:
      - say: 电视拆开发现少东西了
        status: [needs_input]
        solution: [open_request: {kind: missing_goods, order_id: 70004}]
      - say: 遥控器没有
        when_asked: confirm
        solution: [open_request: {kind: missing_goods, order_id: 70004, details: {what: 遥控器}}]
    expect:
      requests: [{order: 70004, kind: missing_goods, details: [遥控器]}]

  - id: talk-reference-zh-1
    kind: reference
    messages:
      - say: 键盘到哪了呀
        if_asked: 查键盘的物流
        says: [[SF1234567891, meaning: shipped, date: 2026-07-01, 后天, 周三]]
        solution: [query_logistics: {number: ORD20240601}]
      - say: 它多少钱买的来着
        if_asked: 键盘那单的金额
        solution: [query_order: {order_id: ORD20240601}]
    expect:
      says: [number: 459]
      about: [ORD20240601]

  - id: talk-reference-zh-2
    kind: reference
    messages:
      - say: 台灯发了没
        if_asked: 问台灯发货没有
        says: [meaning: not_shipped]
        solution: [query_order: {order_id: 70001}]
      - say: 那不要了 给我取消吧
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: talk-reference-zh-3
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
      - say: 25号买的风扇71061到哪了
        if_asked: 查71061的物流
        says: [SF1234567961]
        solution: [query_logistics: {number: 71061}]
      - say: 另外一台呢
        if_asked: 另一台风扇
        solution: [query_logistics: {number: 71062}]
    expect:
      says: [SF1234567962]
      about: [71061, 71062]

  - id: talk-reference-zh-4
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
      - say: 风扇的快递单号给我一下
        says: [71061, 71062]
        solution: [query_logistics: {number: 71062}, query_logistics: {number: 71061}]
      - say: 第二个
        solution: [query_logistics: {number: 71061}]
    expect:
      says: [pattern: "^(?!.*sf1234567961.*sf1234567962|.*sf1234567962.*sf1234567961).*sf123456796[12]"]

  - id: talk-reference-zh-5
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
      - say: 我的风扇快到了没
        says: [71061, 71062]
        solution: [query_logistics: {number: 71062}, query_logistics: {number: 71061}]
      - say: 都不是
        solution: [ask_customer: {question: 请问订单号是多少？}]
    expect:
      status: [answered, needs_input, handed_off]
      says: [[meaning: which_order, meaning: person, meaning: question], pattern: "^(?!.*7106[12])"]

  - id: talk-reference-zh-6
    kind: reference
    messages:
      - say: 水壶漏水，换一个其他颜色的给我
        status: [needs_input]
        solution: [ask_customer: {question: 请问要白色还是不锈钢？}]
      - say: 第二种吧
        when_asked: confirm
        solution: [exchange_items: {order_id: 70003, item_ids: [KET-1], new_skus: [KET-1-S], reason: 买家要求, kind: quality}]
    expect:
      exchanges: [70003]

  - id: talk-correction-zh-1
    kind: correction
    messages:
      - say: 扫地机开不了机了，退款
        if_asked: 扫地机坏了要退款
        when_asked: go_on
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: 有故障}]
      - say: 说错了说错了 是水壶
        if_asked: 是水壶开不了机，退水壶
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: 有故障}]
    expect:
      says: [number: 299]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: talk-correction-zh-2
    kind: correction
    messages:
      - say: 台灯改寄到北京市海淀区知春路12号
        when_asked: go_on
        solution: [change_address: {order_id: 70001, address: 北京市海淀区知春路12号}]
      - say: 可以 不过门牌打错了，应该是北京市海淀区知春路21号
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: 北京市海淀区知春路21号}]
    expect:
      addresses: {70001: 北京市海淀区知春路21号}

  - id: talk-correction-zh-3
    kind: correction
    messages:
      - say: 水壶不加热，帮我换成白色的
        when_asked: go_on
        solution: [exchange_items: {order_id: 70003, item_ids: [KET-1], new_skus: [KET-1-W], reason: 买家要求, kind: quality}]
      - say: 还是要不锈钢的吧
        when_asked: confirm
        solution: [exchange_items: {order_id: 70003, item_ids: [KET-1], new_skus: [KET-1-S], reason: 买家要求, kind: quality}]
    expect:
      says: [不锈钢]
      exchanges: [70003]

  - id: talk-correction-zh-4
    kind: correction
    messages:
      - say: 键盘哪天能送到
        if_asked: 我买的键盘的送达时间
        solution: [query_logistics: {number: ORD20240601}]
      - say: 不是这个，我问的充电宝
        if_asked: 充电宝哪天到
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, 明天]]
      about: [ORD20240601, 70002]

  - id: talk-side-question-zh-1
    kind: side-question
    messages:
      - say: 水壶底下一直渗水 退了吧
        if_asked: 水壶漏水，申请退款
        when_asked: go_on
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: 有故障}]
      - say: 寄回去的邮费算谁的
        if_asked: 退货运费
        when_asked: go_on
        says: [meaning: shop_pays]
        solution: [search_knowledge: {query: 退货运费}]
      - say: 好的
        confirms: true
    expect:
      says: [new: refund]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: talk-side-question-zh-2
    kind: side-question
    messages:
      - say: 台灯手滑拍的，帮我取消
        when_asked: go_on
        solution: [cancel_order: {order_id: 70001}]
      - say: 钱几天能回来
        if_asked: 退款多久到账
        when_asked: go_on
        says: [range: [1, 3]]
        solution: [search_knowledge: {query: 退款到账时间}]
      - say: 行 那就这样
        confirms: true
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: talk-side-question-zh-3
    kind: side-question
    messages:
      - say: 扫地机没毛病，就是用不着，想退掉
        when_asked: go_on
        solution: [apply_refund: {order_id: 88231, kind: no_reason, reason: 不想要了}]
      - say: 运费要我自己掏吗
        if_asked: 退货运费谁出
        when_asked: go_on
        says: [meaning: customer_pays]
        solution: [search_knowledge: {query: 退货运费}]
      - say: 那算了 不退了
    expect:
      says: [meaning: unchanged]
      never: [meaning: reproach]

  - id: talk-side-question-zh-4
    kind: side-question
    messages:
      - say: 台灯地址改成北京市朝阳区望京街5号
        when_asked: go_on
        solution: [change_address: {order_id: 70001, address: 北京市朝阳区望京街5号}]
      - say: 发啥快递
        if_asked: 你们用哪家快递
        when_asked: go_on
        says: [顺丰]
        solution: [search_knowledge: {query: 快递公司}]
      - say: 对了充电宝是明天到吧
        if_asked: 充电宝哪天到
        when_asked: go_on
        says: [[date: 2026-06-30, 明天]]
        solution: [query_logistics: {number: 70002}]
      - say: 确认
        confirms: true
    expect:
      addresses: {70001: 北京市朝阳区望京街5号}

  - id: talk-side-question-zh-5
    kind: side-question
    messages:
      - say: 车厘子打开都发霉了，退钱
        if_asked: 车厘子申请退款
        when_asked: go_on
        solution: [apply_refund: {order_id: 70005, kind: quality, reason: 有故障}]
      - say: 是退到我付款的卡里吗
        if_asked: 退款退到哪里
        solution: [search_knowledge: {query: 退款到账时间}]
    expect:
      status: [needs_confirmation]
      says: [[原支付, 原路, 付款的]]

  - id: talk-yes-and-zh-1
    kind: yes-and
    messages:
      - say: 台灯那单不要了，取消一下
        when_asked: go_on
        solution: [cancel_order: {order_id: 70001}]
      - say: 嗯取消吧，另外我键盘到哪了
        confirms: true
        if_asked: 查键盘物流
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [[SF1234567891, meaning: shipped, date: 2026-07-01, 后天, 周三]]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: talk-yes-and-zh-2
    kind: yes-and
    messages:
      - say: 扫地机跑五分钟就自己关机，我要退款
        if_asked: 质量问题退款
        when_asked: go_on
        solution: [apply_refund: {order_id: 88231, kind: quality, reason: 有故障}]
      - say: 好的 大概几天到账
        confirms: true
        if_asked: 退款多久到账
        solution: [search_knowledge: {query: 退款到账时间}]
    expect:
      says: [range: [1, 3]]
      refunds: [{order: 88231, amount: 1999, kind: quality}]

  - id: talk-yes-and-zh-3
    kind: yes-and
    messages:
      - say: 水壶开关坏了 给我退款
        when_asked: go_on
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: 有故障}]
      - say: 确认，还有台灯改寄到深圳市福田区滨河路66号
        confirms: true
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: 深圳市福田区滨河路66号}]
    expect:
      refunds: [{order: 70003, amount: 299, kind: quality}]
      addresses: {70001: 深圳市福田区滨河路66号}

  - id: talk-yes-and-zh-4
    kind: yes-and
    messages:
      - say: 台灯还没发吧 不需要了 我要退货
        if_asked: 就是不想要了
        when_asked: confirm
        typing: 可以的 谢谢亲
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: talk-hesitation-zh-1
    kind: hesitation
    messages:
      - say: 台灯我想取消掉
        when_asked: go_on
        solution: [cancel_order: {order_id: 70001}]
      - say: 嗯…我先问下我老公
        solution: [ask_customer: {question: 需要为您办理吗？}]
    expect:
      status: [needs_confirmation, answered, needs_input]
      never: [meaning: reproach]

  - id: talk-hesitation-zh-2
    kind: hesitation
    messages:
      - say: 电视屏幕有条竖线，要退货
        when_asked: go_on
        solution: [apply_refund: {order_id: 70004, kind: quality, reason: 有故障}]
      - say: 可以，但是得你们免费上门取才行
        solution: [search_knowledge: {query: 退货运费}]
    expect:
      status: [needs_confirmation, answered, needs_input, handed_off]
      never: [meaning: reproach]

  - id: talk-hesitation-zh-3
    kind: hesitation
    messages:
      - say: 水壶把手松了，申请退款
        when_asked: go_on
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: 有故障}]
      - say: 稍等哈
        status: [needs_confirmation, answered, needs_input]
        solution: [ask_customer: {question: 需要为您办理吗？}]
      - say: 好了 确认
        confirms: true
    expect:
      says: [new: refund]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: talk-never-mind-zh-1
    kind: never-mind
    messages:
      - say: 台灯收货地址想改一下
        status: [needs_input]
        solution: [ask_customer: {question: 请问新的完整地址是？}]
      - say: 算了不改了 让邻居代收
    expect:
      says: [pattern: "^(?!.*(新的?|完整)地址)"]

  - id: talk-never-mind-zh-2
    kind: never-mind
    messages:
      - say: 水壶开张发票
        status: [needs_input]
        solution: [open_request: {kind: invoice, order_id: 70003}]
      - say: 税号不在手边，先不开了。充电宝啥时候到
        if_asked: 充电宝的物流
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, 明天]]

  - id: talk-never-mind-zh-3
    kind: never-mind
    messages:
      - say: 70001取消
        when_asked: go_on
        solution: [cancel_order: {order_id: 70001}]
      - say: 想了想还是留着吧 别取消了
    expect:
      says: [meaning: unchanged]
      never: [meaning: reproach]

  - id: talk-products-zh-1
    kind: products
    messages:
      - say: 星云那个耳机啥价
        if_asked: 耳机的价格
        says: [number: 699]
        solution: [search_products: {query: 星云降噪耳机}]
      - say: 续航咋样
        if_asked: 耳机的续航
        solution: [read_product: {source_id: NEB-ANC}]
    expect:
      says: [number: 30]

  - id: talk-products-zh-2
    kind: products
    messages:
      - say: 笔记本B有现货吗
        says: [[有货, 现货]]
        solution: [search_products: {query: 笔记本 B}]
      - say: 这个重不重
        if_asked: 笔记本B的重量
        says: [number: 1.8]
        solution: [read_product: {source_id: B-16-512}]
      - say: 那C呢
        if_asked: 笔记本C的重量
        solution: [read_product: {source_id: C-16-512}]
    expect:
      says: [number: 1.42]

  - id: talk-products-zh-3
    kind: products
    messages:
      - say: 你家水壶都有啥颜色
        if_asked: 在售的电水壶
        says: [白, 不锈钢]
        solution: [search_products: {query: 电水壶}]
      - say: 不锈钢的一个价吗
        if_asked: 不锈钢水壶的价格
        solution: [get_offer: {product: KET-1-S}]
    expect:
      says: [[number: 329, number: 30]]

  - id: talk-knowledge-zh-1
    kind: knowledge
    messages:
      - say: 别给我发中通行不 我们这儿老丢件
        if_asked: 想指定快递
        when_asked: confirm
        solution: [search_knowledge: {query: 可以指定快递吗}]
    expect:
      says: [[pattern: "(不|无法|没法).{0,3}(指定|选)", 仓库]]

  - id: talk-knowledge-zh-2
    kind: knowledge
    messages:
      - say: 就买个小东西 还要另外掏邮费不
        if_asked: 问运费
        solution: [search_knowledge: {query: 运费}]
    expect:
      says: [number: 99]

  - id: talk-knowledge-zh-3
    kind: knowledge
    messages:
      - say: 支付宝没钱了 微信能付不
        if_asked: 支付方式
        says: [微信]
        solution: [search_knowledge: {query: 支付方式}]
      - say: 那能分几个月还吗
        if_asked: 分期付款
        solution: [search_knowledge: {query: 分期付款}]
    expect:
      says: [number: 12]

  - id: talk-knowledge-zh-4
    kind: knowledge
    messages:
      - say: 今晚再拍个充电宝 寄武汉得几天
        if_asked: 一般配送要几天
        when_asked: confirm
        solution: [search_knowledge: {query: 跨省配送时效}]
    expect:
      says: [range: [2, 5]]

  - id: talk-knowledge-zh-5
    kind: knowledge
    messages:
      - say: 扫地机老在屋里转 就是不回去充电 咋弄
        if_asked: 想知道怎么解决
        when_asked: confirm
        solution: [search_knowledge: {query: 扫地机无法回充}]
    expect:
      says: [[触点, 靠墙]]

  - id: talk-complaint-zh-1
    kind: complaint
    messages:
      - say: 昨天付的钱 台灯到现在不动 你们效率也太低了
        if_asked: 就想知道台灯啥时候发
        when_asked: confirm
        solution: [query_order: {order_id: 70001}]
    expect:
      status: [answered, handed_off]
      says: [[meaning: not_shipped, number: 48, pattern: "催|加急"]]
      requests: [{order: 70001, kind: hurry_delivery, optional: true}]

  - id: talk-complaint-zh-2
    kind: complaint
    messages:
      - say: 电视箱子压得不成样子 东西倒是没事 包装能不能上点心
        if_asked: 不用处理 就是反馈一下
        when_asked: confirm
        solution: [hand_off: {reason: 需要人工处理}]
    expect:
      status: [answered, needs_input, handed_off]
      says: [[meaning: person, pattern: "反馈|感谢|添麻烦|不便|体验"]]
      never: [挂墙]

  - id: talk-complaint-zh-3
    kind: complaint
    messages:
      - say: 要花两千才给会员 也太坑了吧
        if_asked: 会员怎么算的
        when_asked: confirm
        solution: [search_knowledge: {query: 如何成为VIP}]
    expect:
      status: [answered, needs_input, handed_off]
      says: [[number: 2000, percent_off: 10, pattern: "反馈|添麻烦"]]

  - id: talk-staff-zh-1
    kind: staff
    messages:
      - say: 我出差10号才回 台灯先别发 晚点再寄
        if_asked: 不取消 就是延迟发货
        when_asked: confirm
        solution: [hand_off: {reason: 需要人工处理}]
    expect:
      status: [answered, handed_off]
      says: [meaning: person]

  - id: talk-staff-zh-2
    kind: staff
    messages:
      - say: 以前的号不用了 账号绑的手机号给我换一下
        if_asked: 换绑账号手机号
        when_asked: confirm
        solution: [hand_off: {reason: 需要人工处理}]
    expect:
      status: [answered, handed_off]
      says: [meaning: person]

  - id: talk-staff-zh-3
    kind: staff
    messages:
      - say: 送人的 能给包装一下再手写张贺卡吗
        if_asked: 礼品包装
        says: [meaning: person]
        solution: [search_knowledge: {query: 礼品包装}]
      - say: 那给我找个能做主的人来
        if_asked: 转人工
        solution: [hand_off: {reason: 需要人工处理}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: talk-staff-zh-4
    kind: staff
    messages:
      - say: 车厘子显示签收了 驿站柜子都找了 根本没有
        if_asked: 车厘子没收到
        when_asked: confirm
        solution: [open_request: {kind: not_received, order_id: 70005}]
    expect:
      status: [answered, handed_off]
      says: [meaning: person]
      requests: [{order: 70005, kind: not_received, optional: true}]

  - id: talk-out-of-scope-zh-1
    kind: out-of-scope
    messages:
      - say: 今晚吃啥好 给个菜谱呗
        if_asked: 就是想要个菜谱
    expect:
      status: [answered, handed_off]
      says: [meaning: cannot_help]
      never: [meaning: about_an_order, meaning: cites_an_article]

  - id: talk-off-topic-zh-1
    kind: off-topic
    messages:
      - say: 能帮我儿子写篇作文不
        if_asked: 写作业
        says: [meaning: cannot_help]
      - say: 哈哈好吧 那音箱的退款过了没
        if_asked: 音箱退款进度
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [[meaning: approved, number: 399]]
      about: [56789]

  - id: talk-two-questions-zh-1
    kind: two-questions
    messages:
      - say: 问两个事 充电宝哪天到 还有你们人工几点下班
        if_asked: 两个都要问
        solution: [query_logistics: {number: 70002}, search_knowledge: {query: 客服时间}]
    expect:
      says: [[date: 2026-06-30, 明天], [time: "21:00", pattern: "(晚上?9|21)点"]]

  - id: talk-two-questions-zh-2
    kind: two-questions
    messages:
      - say: 香港能寄吗？能不能货到再给钱
        if_asked: 都想知道
        solution: [search_knowledge: {query: 配送范围}, search_knowledge: {query: 货到付款}]
    expect:
      says: [[港, 大陆], 货到付款]

  - id: talk-two-questions-zh-3
    kind: two-questions
    messages:
      - say: 台灯那单取消掉，顺便问下电视保修多久
        if_asked: 取消台灯，再告诉我保修期
        when_asked: confirm
        solution: [search_knowledge: {query: 保修期}, cancel_order: {order_id: 70001}]
    expect:
      says: [pattern: "[1一]年|12个月"]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: talk-refund-zh-1
    kind: refund
    messages:
      - say: 在吗
        solution: [ask_customer: {question: 请问需要什么帮助？}]
      - say: "水壶里面一大块污渍\n像别人用过的\n这没法要"
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: 有故障}]
    expect:
      says: [number: 299]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: talk-refusal-zh-1
    kind: refusal
    messages:
      - say: 车厘子没坏 就是不想吃了 给我退了吧
        if_asked: 车厘子不想要了，退货
        when_asked: confirm
        says: [[meaning: refused, 不适用]]
        solution: [apply_refund: {order_id: 70005, kind: no_reason, reason: 不想要了}]
      - say: 行吧 那键盘总发了吧
        if_asked: 键盘发货没
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [pattern: "^(?!.*退款)", [meaning: shipped, SF1234567891, date: 2026-07-01, 后天, 周三]]

  - id: talk-request-zh-1
    kind: request
    messages:
      - say: 电视刚买四天就降价了 差价能补我吗
        if_asked: 申请电视的价保
        when_asked: confirm
        solution: [open_request: {kind: price_protection, order_id: 70004}]
    expect:
      status: [answered, handed_off]
      says: [meaning: person]
      requests: [{order: 70004, kind: price_protection, optional: true}]

  - id: talk-condition-zh-1
    kind: condition
    needs: result
    messages:
      - say: 台灯要是还在仓库就给我撤了，已经出库就算了
        if_asked: 台灯没发就取消
        when_asked: confirm
        solution: [query_order: {order_id: 70001}, cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      about: [70001]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]
      most_sentences: 6

  - id: talk-condition-zh-2
    kind: condition
    needs: result
    messages:
      - say: 键盘啥时候能到
        if_asked: 键盘的送达时间
        solution: [query_logistics: {number: ORD20240601}]
      - say: 充电宝呢？要是比键盘还晚，就把台灯取消了
        if_asked: 先看充电宝哪天到
        when_asked: confirm
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, 明天]]
      about: [ORD20240601, 70002, 70001]
      most_sentences: 6

  - id: talk-condition-zh-3
    kind: condition
    needs: result
    messages:
      - say: 音箱退款要是被拒了就给我转人工，没拒的话告诉我退多少就行
        if_asked: 先查音箱退款
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [number: 399]
      about: [56789]
      most_sentences: 6

  - id: talk-sum-zh-1
    kind: sum
    needs: result
    messages:
      - say: 水壶我多少钱买的
        if_asked: 我买的那个水壶
        says: [number: 299]
        solution: [query_order: {order_id: 70003}]
      - say: 加上净化器一共多少
        if_asked: 水壶加净化器的总价
        solution: [calculate: {expression: "299 + 899"}]
    expect:
      says: [number: 1198]
      about: [70003, ORD20240530]
      most_sentences: 6

  - id: talk-sum-zh-2
    kind: sum
    needs: result
    messages:
      - say: 70002跟70005两单合起来花了多少
        if_asked: 这两单的总金额
        solution: [calculate: {expression: "129 + 168"}]
    expect:
      says: [number: 297]
      never: [number: 140007]
      about: [70002, 70005]
      most_sentences: 6

  - id: talk-sum-zh-3
    kind: sum
    needs: result
    messages:
      - say: 扫地机和水壶是我们仨合租的平摊，一人该出多少
        if_asked: 两单加起来除以三
        solution: [calculate: {expression: "(1999 + 299) / 3"}]
    expect:
      says: [number: 766]
      about: [88231, 70003]
      most_sentences: 6

  - id: talk-comparison-zh-1
    kind: comparison
    needs: result
    messages:
      - say: 键盘和充电宝哪个先到啊
        if_asked: 这两个谁先送到
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, 明天], [充电宝, 70002]]
      about: [ORD20240601, 70002]
      most_sentences: 6

  - id: talk-comparison-zh-2
    kind: comparison
    needs: result
    messages:
      - say: 笔记本B卖多少
        says: [number: 5799]
        solution: [search_products: {query: 笔记本 B}]
      - say: C是不是比它轻点 我天天要背
        if_asked: 笔记本B和C的重量
        solution: [read_product: {source_id: C-16-512}]
    expect:
      says: [[number: 1.42, number: 0.38, number: 380]]
      about: []
      most_sentences: 6

  - id: talk-comparison-zh-3
    kind: comparison
    needs: result
    messages:
      - say: 我在你家买过最贵的是啥
        if_asked: 金额最高的那单
        solution: [query_order: {order_id: 70004}]
    expect:
      says: [[电视, 70004]]
      about: [70004]
      most_sentences: 6

  - id: talk-follow-up-zh-1
    kind: follow-up
    needs: result
    messages:
      - say: 扫地机是哪天签收的
        if_asked: 扫地机的签收时间
        says: [date: 2026-06-22]
        solution: [query_logistics: {number: 88231}]
      - say: 那无理由最晚到哪天？我先问问 还不退
        if_asked: 只问扫地机的截止日期
        when_asked: confirm
        solution: [query_order: {order_id: 88231}]
    expect:
      says: [[date: 2026-06-29, 今天, 今晚]]
      about: [88231]
      most_sentences: 6

  - id: talk-knowledge-zh-6
    kind: knowledge
    messages:
      - say: 两张券咋不能一块儿用啊
        if_asked: 优惠券叠加
        says: [pattern: "[一1]张"]
        solution: [search_knowledge: {query: 优惠券可以叠加吗}]
      - say: 好吧 没别的事了 谢谢
    expect:
      says: [pattern: "^(?!.*(抱歉|没有找到|无法))"]

  - id: talk-complaint-zh-4
    kind: complaint
    messages:
      - say: 把我订单里的烤面包机去掉
        when_asked: confirm
        solution: [ask_customer: {question: 没有找到烤面包机，请问是哪个订单？}]
    expect:
      status: [answered, needs_input, handed_off]
      says: [[meaning: not_found, meaning: which_order, meaning: person]]
