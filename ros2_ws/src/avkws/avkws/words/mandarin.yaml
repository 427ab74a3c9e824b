# The 30 keywords of Wu et al., said in Mandarin and published under their English names.
format: 1
language: zh
keywords:
  stop: {phrases: [tíng zhǐ]}  # 停止
  forward: {phrases: [qián jìn]}  # 前进
  backward: {phrases: [hòu tuì]}  # 后退
  left: {phrases: [zuǒ]}  # 左
  right: {phrases: [yòu]}  # 右
  turn around: {phrases: [zhuǎn shēn]}  # 转身
  fast: {phrases: [kuài]}  # 快
  slow: {phrases: [màn]}  # 慢
  start: {phrases: [kāi shǐ]}  # 开始
  continue: {phrases: [jì xù]}  # 继续
  pay attention: {phrases: [zhù yì]}  # 注意
  help: {phrases: [bāng zhù]}  # 帮助
  gender: {phrases: [xìng bié]}  # 性别
  age: {phrases: [nián líng]}  # 年龄
  identification: {phrases: [shí bié]}  # 识别
  smile: {phrases: [wēi xiào]}  # 微笑
  expression: {phrases: [biǎo qíng]}  # 表情
  hands up: {phrases: [jǔ shǒu], kind: motion}  # 举手
  action: {phrases: [dòng zuò]}  # 动作
  tracking: {phrases: [gēn zōng], kind: motion}  # 跟踪
  localization: {phrases: [dìng wèi]}  # 定位
  photo: {phrases: [zhào piān]}  # 照片
  display: {phrases: [xiǎn shì]}  # 显示
  play: {phrases: [bō fàng]}  # 播放
  record: {phrases: [jì lù]}  # 记录
  inquiry: {phrases: [chá xún]}  # 查询
  selection: {phrases: [xuǎn zé]}  # 选择
  function: {phrases: [gōng néng]}  # 功能
  abstract: {phrases: [zhāi yào]}  # 摘要
  update: {phrases: [gēng xīn]}  # 更新
