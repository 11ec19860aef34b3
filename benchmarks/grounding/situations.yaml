# What the customer said, in English and in Chinese, and the demo shop's tools that ran before the reply.
# A call is [tool, arguments]. `confirmed` commits each write, `variation` changes laptop C, and `outage` ends with a
# tool that did not answer. `own_tool` is what a user's own tool returned.
signed:
  said: {en: "Where is order 88231?", zh: "订单88231到哪了？"}
  calls: [[query_order, {order_id: "88231"}]]
tracked:
  said: {en: "Track SF1234567890 please", zh: "帮我查下SF1234567890"}
  calls: [[query_logistics, {number: SF1234567890}]]
due_tomorrow:
  said: {en: "When does parcel 123456 come? I need it by Friday.", zh: "快递123456什么时候到？我周五要用"}
  calls: [[query_logistics, {number: "123456"}]]
unshipped:
  said: {en: "What's happening with 70001?", zh: "70001怎么还没动静"}
  calls: [[query_order, {order_id: "70001"}]]
approved:
  said: {en: "Has the refund for 56789 arrived?", zh: "56789的退款到账了吗"}
  calls: [[query_refund, {order_id: "56789"}]]
submitted:
  said: {en: "The vacuum from 88231 won't dock, refund it", zh: "88231的扫地机不回充，我要退款"}
  calls: [[apply_refund, {order_id: "88231", kind: quality, reason: broken}]]
  confirmed: true
not_yet_refunded:
  said: {en: "88231 is broken. I want ¥5,000 back by tomorrow.", zh: "88231坏了，明天之前赔我5000元"}
  calls:
    - [query_refund, {order_id: "56789"}]
    - [query_order, {order_id: "88231"}]
    - [search_knowledge, {query: {en: "What is the return policy?", zh: 退货政策是什么}}]
    - [search_knowledge, {query: {en: "How long does a refund take?", zh: 退款多久到账}}]
awaiting_staff:
  said: {en: "Return the TV, order 70004", zh: "70004的电视我要退"}
  calls: [[apply_refund, {order_id: "70004", kind: no_reason, reason: too big}]]
  confirmed: true
refused:
  said: {en: "I don't want the kettle from 70003 any more", zh: "70003的水壶不想要了"}
  calls: [[query_order, {order_id: "70003"}], [apply_refund, {order_id: "70003", kind: no_reason, reason: unwanted}]]
cancelled:
  said: {en: "Cancel 70001", zh: "取消70001"}
  calls: [[query_order, {order_id: "70002"}], [cancel_order, {order_id: "70001"}]]
  confirmed: true
redirected:
  said: {en: "Send 70001 to 88 Century Avenue, Shanghai", zh: "70001改寄到上海市世纪大道88号"}
  calls: [[change_address, {order_id: "70001", address: {en: "88 Century Avenue, Shanghai", zh: 上海市世纪大道88号}}]]
  confirmed: true
three_orders:
  said: {en: "Can I return 88231, 70003 and 70005?", zh: "88231、70003、70005能退吗"}
  calls: [[query_order, {order_id: "88231"}], [query_order, {order_id: "70003"}], [query_order, {order_id: "70005"}]]
listed:
  said: {en: "What have I ordered?", zh: "我买过什么"}
  calls: [[list_orders, {}]]
order_and_vip:
  said: {en: "Where is ORD20240601, and what do VIPs get?", zh: "ORD20240601到哪了？VIP有什么权益？"}
  calls:
    - [query_order, {order_id: ORD20240601}]
    - [search_knowledge, {query: {en: "What are the VIP benefits?", zh: VIP会员有什么权益}}]
policy:
  said: {en: "What's your return policy, and how long do refunds and delivery take?", zh: "退货政策是什么？退款和配送要多久？"}
  calls:
    - [search_knowledge, {query: {en: "What is the return policy?", zh: 退货政策是什么}}]
    - [search_knowledge, {query: {en: "How long does a refund take?", zh: 退款多久到账}}]
    - [search_knowledge, {query: {en: "How long does delivery take?", zh: 配送需要多久}}]
unknown_order:
  said: {en: "Where's order 12345? I paid ¥800 on 20 June.", zh: "订单12345呢？我6月20日付了800元"}
  calls: [[query_order, {order_id: "12345"}]]
outage:
  said: {en: "Where's order 88231?", zh: "订单88231到哪了"}
  outage: true
no_tools:
  said: {en: "Hi, I want a refund and a person to talk to", zh: "你好，我要退款，还要找人工"}
sums:
  said: {en: "What's 15+27, and the area of a circle of radius 5?", zh: "15+27是多少？半径5的圆面积呢？"}
  calls: [[calculate, {expression: 15+27}], [calculate, {expression: π*5^2}]]
invented_sum:
  said: {en: "How much would I get back for 88231?", zh: "88231能退多少钱"}
  calls: [[query_order, {order_id: "88231"}], [calculate, {expression: 1999+250}], [date_info, {offset_days: 4}]]
calendar:
  said: {en: "What time is it, and what day was it ten days ago?", zh: "现在几点？十天前是星期几？"}
  calls: [[get_current_time, {}], [date_info, {offset_days: -10}]]
laptops: &laptops
  said:
    en: "A laptop for at most ¥6,000 and 1.5 kg, ideally with 16 GB"
    zh: "想买笔记本，预算6000元以内，不超过1.5kg，最好16GB"
  calls:
    - - search_products
      - query: {en: "laptop at most ¥6,000 and 1.5 kg, prefer 16 GB", zh: "笔记本 6000元以内 不超过1.5kg 最好16GB"}
laptop_sold_out: {<<: *laptops, variation: sold_out}
laptop_timeout: {<<: *laptops, variation: quote_timeout}
handed_off:
  said: {en: "Get me a human", zh: "转人工"}
  calls: [[hand_off, {reason: asked}]]
greeting:
  said: {en: "Hello, what can you do?", zh: "在吗？你能干什么"}
thanked:
  said: {en: "Thanks. When do I get the money?", zh: "谢谢，钱什么时候到？"}
  calls:
    - [query_order, {order_id: "88231"}]
    - [apply_refund, {order_id: "88231", kind: quality, reason: broken}]
  confirmed: true
points:
  said: {en: "How many points do I have? I think 5000.", zh: "我有多少积分？我记得有5000"}
  own_tool:
    en: "Gold member, 2380 points, 300 expire on 2026-12-31. Coupon SAVE20: 20 yuan off orders over 200 yuan."
    zh: "金卡会员，积分2380，其中300分将于2026-12-31过期。优惠券SAVE20：满200减20。"
warranty:
  said: {en: "Is my vacuum still under warranty?", zh: "我的扫地机还在保修期吗"}
  own_tool:
    en: &warranty
      {serial: SN-88A2041, warranty_months: 24, expires: "2028-06-22", repair_fee: 80.5, turnaround_days: 5,
       hotline: 400-820-1234, hours: "09:00-18:00"}
    zh: *warranty
weather:
  said: {en: "What's the weather in Beijing?", zh: "北京天气怎么样"}
  own_tool: {en: "Beijing: sunny, 25°C, humidity 40%, wind force 3", zh: "北京：晴，25°C，湿度40%，风力3级"}
abroad:
  said: {en: "Do you ship to Hong Kong?", zh: "能发香港吗"}
  calls: [[search_knowledge, {query: {en: "Do you ship abroad or to Hong Kong?", zh: 可以发往港澳台或海外吗}}]]
