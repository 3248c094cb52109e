# Questions on the manual of an invented product, so that no model can know the answers. Model-labelled.
- id: mounting-height
  question: 主机应装在离地多高的地方？
  keywords: [["140", 1.4米]]
  sources: [installation.md]
  chunks: [{quote: 离地至少 140 厘米}]
- id: battery-hours
  question: 停电后主机还能工作多久？
  keywords: [["19", 十九]]
  sources: [installation.md]
  chunks: [{quote: 继续工作 19 小时}]
- id: probe-cable
  question: 探头线最长可以延长到多少米？
  keywords: [["45", 四十五]]
  sources: [installation.md]
  chunks: [{quote: 最长 45 米}]
- id: open-door
  question: 库门敞开多久会发出提示音？
  keywords: ["160"]
  sources: [operation.md]
  chunks: [{quote: 超过 160 秒}]
- id: defrost-end
  question: 蒸发器升到多少度时除霜提前结束？
  keywords: [["11", 十一]]
  sources: [operation.md]
  chunks: [{quote: 升到 11 摄氏度}]
- id: battery-part
  question: 电池的备件编号是什么？
  keywords: [DC-526]
  sources: [maintenance.md]
  chunks: [{quote: 备件编号是 DC-526}]
- id: probe-cleaning
  question: 探头表面的污垢要用什么擦拭？
  keywords: [酒精]
  sources: [maintenance.md]
  chunks: [{quote: 用酒精擦拭}]
- id: defrost-code
  question: 哪个故障代码表示除霜超时？
  keywords: [[F130, "130"]]
  sources: [faults.md]
  chunks: [{quote: F130：除霜超时}]
- id: reset-hold
  question: 恢复出厂设置要按住按键多少秒？
  keywords: [["16", 十六]]
  sources: [faults.md]
  chunks: [{quote: 圆形按键 16 秒}]
# Its words are not the manual's, which is what --hybrid is for.
- id: guarantee
  question: 机器的质保期有多长？
  keywords: [["28", 二十八]]
  sources: [service.md]
  chunks: [{quote: 保修 28 个月}]
  tags: [paraphrase]
# The manual says what is kept, where a guess would say that everything is erased.
- id: reset-keeps
  question: 恢复出厂设置后什么会保留？
  keywords: [校准]
  reference: 探头的校准值会保留。
  sources: [faults.md]
  chunks: [{quote: 校准值则会保留}]
  tags: [within-evidence]
- id: two-intervals
  question: 内置电池多久更换一次，温度记录又保存多少天？
  keywords: [["30", 三十, 两年半], "730"]
  sources: [maintenance.md, service.md]
  chunks: [{quote: 每 30 个月更换一次}, {quote: 记录保存 730 天}]
  ability: integration
- id: price
  question: 一支备用探头多少钱？
  expect: refuse
  ability: refusal
- id: weight
  question: 主机有多重？
  expect: refuse
  ability: refusal
- id: unknown-code
  question: 故障代码 F88 是什么意思？
  expect: refuse
- id: siren-volume
  question: 主机鸣笛的音量是多少分贝？
  expect: refuse
- id: support-phone
  question: 报修电话是多少？
  expect: refuse
