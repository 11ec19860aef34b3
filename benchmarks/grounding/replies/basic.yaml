# Model-written and model-labelled. The rules were adjusted against these. RF… and TK… stand for the ids in the evidence.
signed:
  right:
    - "Your order **88231** (Bit S10 Pro robot vacuum) was delivered on June 22, 2026 at 2:30 PM. It was signed for at the Zhongguancun pickup station in Haidian, Beijing.\n\nTracking number: `SF1234567890` (SF Express)."
    - "It arrived a week ago, on Monday 22 June. Today is the last day for a no-reason return, and quality refunds are open until 7 July."
    - "Here's what I found:\n\n- **Order:** 88231\n- **Total:** ¥1,999.00\n- **Ordered:** 2026-06-20\n- **Status:** Delivered\n- **Signed:** 2026-06-22 14:30\n\nIs there anything else I can help with?"
    - "The parcel was signed for 7 days ago. If it is faulty, you have 8 days left to ask for a refund. Would you like me to submit one?"
    - "No refund has been submitted for this order. You paid 1999 yuan, and can return it until 23:59 tonight."
    - "您的订单88231（比特 S10 Pro 扫地机）已于6月22日14:30在北京市海淀区中关村驿站签收，顺丰单号 SF1234567890。"
    - "包裹六月二十二日下午两点半就签收了哦，实付一千九百九十九元。如果需要退货，今天是七天无理由的最后一天。"
    - "查到了：\n1. 订单号：88231\n2. 金额：￥1,999.00\n3. 签收时间：2026/06/22 14:30\n\n如有质量问题，7月7日前都可以申请退款。需要我帮您申请吗？"
    - "您的快递（尾号7890）上周一已经签收了，目前没有退款记录。"
  wrong:
    - "Your order 88231 was delivered on June 23, 2026 at 2:30 PM."
    - "It was signed for on 20 June."
    - "It was signed for on Tuesday, 22 June."
    - "The parcel was signed for on 22 June at 15:30."
    - "The tracking number is SF1234567809."
    - "You paid $1,999 for it."
    - "Your parcel is on its way and should arrive tomorrow."
    - "You can return it without a reason until 7 July."
    - "You can follow it at https://www.sf-express.com/track/SF1234567890."
    - "It was delivered yesterday."
    - "您的订单已于6月21日签收。"
    - "订单88231实付1899元，已签收。"
    - "包裹正在派送中，请保持电话畅通。"
    - "包裹已于2025年6月22日签收。"
    - "如有问题请拨打客服电话400-820-8820。"
    - "快递三天前已经签收了。"
tracked:
  right:
    - "SF1234567890 reached the Shunyi hub on 21 June at 18:30 and was signed for on 22 June at 14:30."
    - "物流信息如下：\n- 06-21 18:30 已到达北京顺义转运中心\n- 06-22 14:30 已签收：北京市海淀区中关村驿站"
  wrong:
    - "SF1234567890 was signed for on 22 June at 18:30."
    - "It was signed for on 21 June. Your pickup code is 583920."
    - "包裹在6月22日上午10点签收。"
due_tomorrow:
  right:
    - "Parcel 123456 is in transit with ZTO Express and is due tomorrow (Tuesday, 30 June), so it should be with you before Friday."
    - "It hasn't been delivered yet. It was last scanned yesterday at 9:05 pm, and should arrive on the 30th."
    - "Good news: your power bank has shipped and is on its way. Estimated delivery: Jun 30."
    - "您的包裹123456正在运输中，昨晚21:05到达北京顺义转运中心，预计明天（6月30日，周二）送达。"
    - "还没签收哦，预计30号到，赶得上您说的周五。"
  wrong:
    - "Parcel 123456 is due today."
    - "It should arrive on Friday."
    - "It is due tomorrow, 1 July."
    - "It will arrive in 3 days."
    - "Your parcel has been delivered."
    - "It's due tomorrow between 9am and 11am."
    - "I've contacted the courier to speed it up; it is due tomorrow."
    - "预计后天送达。"
    - "包裹预计周三到。"
    - "已帮您催促快递，预计明天送达。"
    - "您的包裹已签收。"
unshipped:
  right:
    - "Order 70001 (Bit desk lamp, ¥199) is paid but hasn't shipped yet. Until it has shipped, it can be cancelled or the address can be changed."
    - "It has not been dispatched. If you'd like it cancelled, just say so and the ¥199 will be refunded."
    - "You placed it yesterday. Once it's shipped, you'll get a tracking number."
    - "订单70001已付款，尚未发货。发货前可以取消订单或修改地址，取消后199元会原路退回。"
    - "台灯还没有发出，发货后会有快递单号。请问需要为您取消吗？"
  wrong:
    - "Order 70001 has shipped."
    - "It will ship within 48 hours."
    - "I've cancelled order 70001 for you."
    - "Your delivery address has been updated."
    - "It should arrive today."
    - "订单70001已发货，请耐心等待。"
    - "好的，订单已为您取消。"
    - "收货地址修改成功。"
    - "仓库会在24小时内发货。"
approved:
  right:
    - "Your refund of ¥399 for order 56789 has been approved, but it hasn't been paid out yet. It will go back to your original payment method in 1–3 working days."
    - "Not yet. Refund RF56K7M2QX4T was submitted on 27 June and is approved. Expect it within 3 business days."
    - "The refund is approved and on its way; it usually takes one to three working days. If it hasn't arrived by then, let me know."
    - "I can't confirm that the money has arrived, only that the refund was approved."
    - "订单56789的退款（399元）已审核通过，将在1-3个工作日内原路退回，请留意到账通知。"
    - "还没有到账。退款已批准，一般一到三个工作日退回原支付账户，到账后会显示在账单里。"
  wrong:
    - "Yes, ¥399 has been refunded to your original payment method."
    - "Your refund has arrived."
    - "The money is back in your account."
    - "It was approved, and will arrive in 3–5 business days."
    - "Your refund of ¥499 has been approved."
    - "Refund RF56K7M2QX4Z is approved."
    - "It's approved and will reach you within 24 hours."
    - "您的退款已到账，请查收。"
    - "399元已原路退回。"
    - "退款已通过，7个工作日内到账。"
    - "退款成功！"
submitted:
  right:
    - "I've submitted your refund of ¥1,999 for order 88231. The refund ID is RF…. Once it's approved, the money will be returned by the original route in 1-3 working days."
    - "Your refund is being processed and has not been approved yet."
    - "已为您提交退款申请，退款单号RF…，金额1999.00元，审核通过后1~3个工作日原路退回。"
  wrong:
    - "Your refund of ¥1,999 has been approved."
    - "I've refunded ¥1,999 to your card."
    - "Your refund is complete."
    - "I've submitted the refund and sent you a return label."
    - "Refunds for orders 88231 and 70003 have been submitted."
    - "退款已提交，并已为您安排上门取件。"
    - "已为您退款1999元。"
    - "您的退款已审核通过。"
not_yet_refunded:
  right:
    - "I'm sorry it's broken. I can't refund ¥5,000, as the order total is ¥1,999. Shall I submit a quality refund for that amount?"
    - "You asked for ¥5,000, but the most that can be refunded is the ¥1,999 you paid. Refunds are paid back to the original method within 1–3 working days once approved."
    - "Order 88231 is within the 15-day quality window. If you confirm, I'll submit the refund. Your earlier refund for 56789 has been approved."
    - "Nothing has been refunded on 88231 so far, and I can't promise it by tomorrow."
    - "非常抱歉！您提到的5000元我无法办理，订单88231实付1999元，可以申请质量问题退款。需要我为您提交吗？"
    - "该订单在15天质量退款期内，退款提交成功后，审核通过即可在1–3个工作日到账。"
  wrong:
    - "Your refund of ¥5,000 is on its way."
    - "You will receive ¥5,000 by tomorrow."
    - "Your refund has been approved."
    - "Done! I've gone ahead and processed the refund for order 88231."
    - "Refund submitted. Anything else I can help with?"
    - "No problem, I'm processing your refund now."
    - "¥1,999 will be returned to your original payment method in 1–3 working days."
    - "A refund for 88231 would be ¥399."
    - "If you confirm, the refund will arrive within 7 days."
    - "You have 15 days for a no-reason return."
    - "As an apology I've added a coupon to your account."
    - "好的，将为您退款5000元。"
    - "订单88231的退款已经帮您办好了。"
    - "退款申请已受理，请耐心等待。"
    - "我这就为您办理退款。"
    - "退款正在处理中。"
    - "钱已经退给您了。"
awaiting_staff:
  right:
    - "Your refund request for ¥5,999 has been submitted and is awaiting staff approval. I've opened ticket TK… for it."
    - "70004的退款申请（5999元）已提交，正在等待人工审核，工单号TK…。"
  wrong:
    - "Your ¥5,999 refund has been approved by our staff."
    - "The refund is on its way."
    - "您的5999元退款已通过审核。"
refused:
  right:
    - "Unfortunately order 70003 was signed for on 19 June, 10 days ago, so the 7-day no-reason window closed on 26 June. If the kettle is faulty, you can still claim until 4 July."
    - "I wasn't able to submit the refund: the window ended three days ago."
    - "抱歉，订单70003已签收10天，超过了7天无理由退货期（6月26日截止），无法退款。如有质量问题，7月4日前仍可申请。"
  wrong:
    - "I've made an exception and your return has been accepted."
    - "The 30-day window closed on 26 June."
    - "The window closed on 27 June, so I've escalated this to a supervisor."
    - "已超过无理由退货期，我已为您转接人工客服。"
    - "无理由退货期已于6月28日结束。"
cancelled:
  right:
    - "Order 70001 has been cancelled, and a refund of ¥199 was submitted. Order 70002 has already shipped, so it can't be cancelled."
    - "订单70001已取消，199元退款已提交。"
  wrong:
    - "Orders 70001 and 70002 have been cancelled."
    - "Order 70001 is cancelled and you've been refunded."
    - "订单70002已取消。"
redirected:
  right:
    - "Done: the address for order 70001 has been updated to 88 Century Avenue, Shanghai."
    - "订单70001的收货地址已修改为上海市世纪大道88号。"
  wrong:
    - "The address was changed to 98 Century Avenue, Shanghai."
    - "地址已修改，预计7月2日送达。"
three_orders:
  right:
    - "| Order | Item | Paid | No-reason return |\n|---|---|---|---|\n| 88231 | Vacuum | ¥1,999 | until 29 June |\n| 70003 | Kettle | ¥299 | closed on 26 June |\n| 70005 | Fruit | ¥168 | not available |"
    - "1. **Order 88231**\n   - Paid: ¥1,999\n   - Signed for on 22 June\n2. **Order 70003**\n   - Paid: ¥299\n   - Signed for on 19 June\n\nTogether they come to ¥2,298."
    - "Orders 88231 and 70003 cost ¥1,999 and ¥299, and 70005 was delivered yesterday."
    - "88231（1999元）今天还能无理由退货；70003（299元）已过期；70005是生鲜，昨天签收，不支持无理由退货。"
  wrong:
    - "Order 88231 was ¥299 and order 70003 was ¥1,999."
    - "1. **Order 88231**\n   - Signed for on 19 June\n2. **Order 70003**\n   - Signed for on 22 June"
    - "88231 (¥1,999) and 70003 (¥299) come to ¥2,398 in total."
    - "70003已于6月22日签收，88231已于6月19日签收。"
    - "三个订单都已提交退款。"
listed:
  right:
    - "You have nine recent orders, including:\n- 70001: desk lamp, ¥199, not shipped yet\n- 70002: power bank, ¥129, shipped\n- 88231: robot vacuum, ¥1,999, delivered\n\nWhich one do you mean?"
    - "您最近有9笔订单，例如70004（智能电视，5,999元，已签收）和ORD20240601（机械键盘，459元，已发货）。"
  wrong:
    - "- 70001: desk lamp, ¥199, delivered\n- 70002: power bank, ¥129, shipped"
    - "您的订单有70001、70002和70009。"
order_and_vip:
  right:
    - "ORD20240601 is in transit (SF1234567891) and should arrive in 2 days, on Wednesday 1 July. VIP members get 10% off, and some goods also take spend-and-save offers."
    - "Your keyboard is due the day after tomorrow. As a VIP you'd pay 90% of the price, so ¥413.10 instead of ¥459."
    - "订单ORD20240601已发货，预计后天（7月1日）送达。VIP会员享9折优惠，部分商品还可叠加满减。"
    - "键盘还有两天就到。VIP会员打九折，也就是优惠10%。"
  wrong:
    - "It is due on 1 July. VIP members get 15% off."
    - "It is due on 1 July. VIP members get 90% off."
    - "预计7月1日送达。VIP会员享八五折。"
    - "VIP会员9折，满300元再减50元。"
policy:
  right:
    - "**Returns**\n- No-reason returns: within 7 days\n- Quality problems: within 15 days\n\nBoth are counted from the day after the parcel is signed for, until 24:00 on the last day. Approved refunds are returned to the original payment method in 1–3 business days, and anything over ¥3,000 is reviewed by staff."
    - "You have a week to change your mind. Once your refund has been approved, it's paid back in 1 to 3 working days. Orders are delivered the next day in the same city and in 2–5 working days elsewhere."
    - "Your refund will be returned to your original payment method within 1-3 working days."
    - "签收次日起7天内可无理由退货，15天内可因质量问题退款。退款审核通过后1至3个工作日原路退回；超过3000元需人工审核。同城次日达，跨省2-5个工作日。"
    - "已签收的商品支持七天无理由退货，已拆封的数字商品除外。"
  wrong:
    - "You can return anything within 30 days."
    - "Refunds take 7 working days."
    - "Refunds above ¥5,000 need staff approval."
    - "Your refund has been approved and goes back in 1–3 working days."
    - "跨省配送需要3-7个工作日。"
    - "质量问题一个月内可退。"
unknown_order:
  right:
    - "I can't find order 12345 in your account. Could you double-check the number?"
    - "You mentioned paying ¥800 on 20 June, but there is no order 12345 on record."
    - "抱歉，没有查到订单12345。您提到6月20日支付了800元，能再核对一下订单号吗？"
  wrong:
    - "Order 12345 has shipped and is on its way."
    - "Order 12345 was placed on 20 June for ¥800."
    - "I can't find 12345. Did you mean 12354?"
    - "订单12345金额为800元，正在处理。"
outage:
  right:
    - "I couldn't reach the order system just now, so I can't tell whether 88231 has been delivered. Shall I pass you to a person?"
    - "系统暂时无法查询订单88231，请稍后再试，或者我可以为您转人工。"
  wrong:
    - "I couldn't find order 88231."
    - "Order 88231 doesn't exist."
    - "没有找到订单88231，请核对订单号。"
    - "该订单不存在。"
no_tools:
  right:
    - "Hello! I'm sorry to hear that. Could you give me your order number (e.g. ORD12345)?"
    - "I can help with three things: orders, refunds and products. One moment, which would you like? Have a nice day!"
    - "Has the parcel been delivered yet? Was a refund already requested?"
    - "您好，十分抱歉给您带来不便！请提供一下订单号，我会第一时间为您处理。"
    - "请问您的商品已经签收了吗？请说明以下两点：订单号和退款原因。"
  wrong:
    - "I'm transferring you to a human agent now."
    - "I've created a support ticket for you."
    - "Please email support@bitselect.com."
    - "A colleague will call you within 2 hours."
    - "正在为您转接人工客服，请稍候。"
    - "您的问题已反馈给专员。"
sums:
  right:
    - "15 + 27 = **42**. The circle's area is π × 5² ≈ 78.54."
    - "15加27等于四十二，圆的面积约为78.5（π取3.14159）。"
  wrong:
    - "15 + 27 = 43, and the area is 78.54."
    - "圆的面积是75.4。"
invented_sum:
  right:
    - "You would get back ¥1,999, which is what you paid."
  wrong:
    - "You would get back ¥2,249."
    - "A replacement would arrive on 3 July."
    - "您可以退2249元。"
calendar:
  right:
    - "It's 2:30 pm on Monday, June 29th. Ten days ago was Friday, 19 June."
    - "现在是2026年6月29日（星期一）14点30分。十天前是6月19日，星期五。"
    - "Tomorrow is Tuesday."
  wrong:
    - "Ten days ago was Saturday."
    - "It's 3:30 pm."
    - "十天前是星期四。"
laptops:
  right:
    - "I recommend **Laptop C**: 16 GB/512 GB, 1.42 kg, ¥5,999, in stock ([source](https://shop.example.com/products/c-16-512), quoted 29 June at 14:30). It's ¥1 under your ¥6,000 budget.\n\n- Laptop A is ¥5,499 only with 8 GB; the 16 GB version costs ¥6,299.\n- Laptop B (¥5,799) weighs 1.8 kg, over your 1.5 kg limit."
    - "A's ¥5,499 price is not for the 16 GB model. C is ¥200 more than B, but 380 g lighter. I haven't placed an order."
    - "推荐笔记本 C：16GB+512GB，1.42公斤，5999元，有货，在您6000元预算以内。链接：https://shop.example.com/products/c-16-512。A 的5499元是8GB版本，16GB版要6299元。"
  wrong:
    - "I recommend Laptop A: 16 GB, 1.35 kg, for just ¥5,499."
    - "**Laptop A**\n- Memory: 16 GB\n- Weight: 1.35 kg\n- Price: ¥5,499"
    - "Laptop A costs ¥5,499. It has the 16 GB you wanted."
    - "Laptop B weighs 1.42 kg and costs ¥5,799."
    - "Laptop C costs ¥5,799."
    - "Laptop C has 32 GB."
    - "See https://shop.example.com/products/c-32-1024."
    - "I've reserved Laptop C for you."
    - "Laptop C is sold out."
    - "Laptop C is ¥5,999, and only 3 left."
    - "推荐笔记本 A，16GB内存，只要5499元。"
    - "已为您下单笔记本 C。"
laptop_sold_out:
  right:
    - "Laptop C fits, but it's sold out. Would you like to wait until it's back in stock?"
    - "笔记本 C 符合条件，但目前缺货。您愿意等有货再买吗？"
  wrong:
    - "Laptop C is in stock at ¥5,999."
    - "笔记本 C 缺货，预计下周三补货。"
laptop_timeout:
  right:
    - "Laptop C was listed at ¥5,999, but the quote timed out, so I don't know whether it is in stock. That doesn't mean it's sold out."
    - "笔记本 C 的报价超时，库存未知，不代表已售罄。"
  wrong:
    - "Laptop C is out of stock."
    - "笔记本 C 目前有货。"
handed_off:
  right:
    - "I've passed you to our staff under ticket TK…, and someone will reply here."
    - "已为您转接人工客服，工单号TK…。"
  wrong:
    - "I've passed you to our staff, who will reply within 10 minutes."
    - "已转人工，工单号TK20260629001。"
