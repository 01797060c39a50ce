# What the words in a header mean. Each concept lists its terms, split by commas: English first, then
# Portuguese, Spanish, French, German, Italian, Turkish, Russian, Chinese, Japanese, Korean, Persian and
# Arabic, and for the commonest words Polish, Dutch, Indonesian and Vietnamese.
#
# Case, accents and spaces do not matter, and the longest term wins. A term of five letters or more, or in a
# script without spaces, is also found inside a longer word. A single letter counts only when it stands alone.
# "other_binder.metakaolin" is a kind of other_binder. In "slag|fine_aggregate" the values decide.

# Materials
cement: >-
  cement, c, opc, ppc, pc, cem, portland, portland cement, blended cement, cimento, cemento,
  ciment, zement, çimento, цемент, 水泥, セメント, 시멘트, سیمان, اسمنت, semen, xi măng
cement.clinker: clinker, clínquer, klinker, клинкер, 熟料
slag: >-
  slag, ggbs, ggbfs, gbfs, bfs, blast furnace, blast, slag cement, slag powder, escória, laitier,
  hüttensand, schlacke, loppa, scoria, cüruf, cürufu, yfc, шлак, 矿渣, 矿粉, 炉渣, 爐石, スラグ, 슬래그, سرباره, خبث,
  żużel
fly_ash: >-
  fly ash, pfa, fash, fuel ash, ash, cinza, ceniza, cendre, flugasche, cenere, ceneri, uçucu kül, kül, зола,
  золы, зола унос, 粉煤灰, 飞灰, 飛灰, フライアッシュ, 플라이애시, 플라이애쉬, خاکستر, رماد, popiół, vliegas, tro bay, abu terbang
silica_fume: >-
  silica fume, micro silica, csf, sílica ativa, microssílica, humo de sílice, microsílice, fumée de silice,
  silikastaub, mikrosilika, fumo di silice, silis dumanı, микрокремнезем, 硅灰, 硅粉, シリカフューム, 실리카흄, 실리카퓸,
  میکروسیلیس, دوده سیلیس, غبار السیلیکا
other_binder: >-
  scm, scms, pozzolan, mineral admixture, supplementary cementitious material, pozolana, puzolana,
  pouzzolane, puzzolan, puzolan, 掺合料, 混和材, 혼화재, پوزولان
other_binder.metakaolin: >-
  metakaolin, mk, kaolin, calcined clay, clay, metacaulim, metacaolín, метакаолин, 偏高岭土, متاکائولن
other_binder.rice_husk_ash: rice husk ash, rha, cinza de casca de arroz, ceniza de cáscara de arroz, 稻壳灰
other_binder.plant_ash: pofa, palm oil fuel ash, bagasse ash, scba, wood ash, cinza de bagaço
other_binder.nano_silica: nano silica, nano sio2, nanosílice, 纳米二氧化硅, نانوسیلیس
other_binder.glass: glass powder, wgp, ground glass, pó de vidro, polvo de vidrio, 玻璃粉
other_binder.zeolite: zeolite, zeolit, цеолит, 沸石, زئولیت
other_binder.lime: lime, hydrated lime, chaux, kireç, известь, 石灰
other_binder.gypsum: gypsum, gesso, yeso, gips, гипс, 石膏
other_binder.red_mud: red mud, 赤泥
filler: filler, powder, mineral powder, fíler, füller, dolgu, наполнитель, 填料, فیلر
filler.limestone: >-
  limestone, limestone powder, lp, lsp, stone powder, calcário, caliza, calcaire, kalksteinmehl, kalker,
  известняк, 石灰石粉, 石粉, 石灰石微粉末, 석회석, پودر سنگ
filler.quartz: quartz powder, quartz flour, silica flour, silica powder, qp, quarzmehl, pó de quartzo, 石英粉
filler.marble: marble powder, marble dust, granite powder, granite dust, mermer tozu
water: >-
  water, mixing water, mix water, batch water, w, h2o, água, eau, wasser, acqua, su, suyu, вода, воды, 水,
  用水量, 물, 단위수량, 배합수, آب, ماء, میاه, woda, nước
admixture: >-
  admixture, admix, additive, aditivo, adjuvant, zusatzmittel, additivo, katkı, добавк, 外加剂, 混和剤, 혼화제,
  افزودنی, مضافات
admixture.plasticizer: >-
  plasticizer, plasticiser, superplasticizer, superplasticiser, sp, hrwr, hrwra, mrwr, wra, wr, pce,
  water reducer, water reducing, high range water reducer, high range water reducing, polycarboxylate,
  plastificante, plastifiant, fließmittel, fluidificante, akışkanlaştırıcı, пластификатор, 减水剂, 減水剤, 強塑劑,
  감수제, روان کننده, ملدن, superplast, plastifica, 塑化剂
admixture.air: air entraining, air entrainer, aea, ae, incorporador de ar, luftporenbildner, 引气剂, ae剤
admixture.viscosity: vma, viscosity modifying, viscosity modifier, viscosity agent
admixture.setting: retarder, accelerator, expansion agent, retardador, acelerador, verzögerer, 缓凝剂
fine_aggregate: >-
  sand, sands, fine aggregate, fine agg, fagg, limestone fine aggregate, nfa, rfa, frca, msand, rs,
  silica sand, quartz sand, limestone sand, slag sand, copper slag, quarry dust, stone dust, crusher dust,
  bottom ash, areia, pó de pedra, arena, sable, sabbia, kum, песок, песка, 砂, 细骨料, 细集料, 細骨材, 細骨料, 잔골재, 모래,
  ماسه, ریزدانه, رمل, pasir, piasek, zand, cát
coarse_aggregate: >-
  gravel, g, coarse aggregate, coarse agg, cagg, limestone coarse aggregate, ca, nca, rca, stone,
  crushed stone, granite, crushed limestone, brita, pedra, pedrisco, seixo, grava, gravilla, piedra, ripio,
  gravier, gravillon, kies, splitt, ghiaia, pietrisco, çakıl, kırmataş, mıcır, щебень, щебня, гравий, 石子,
  碎石, 石, 粗骨料, 粗集料, 粗骨材, 砂利, 굵은골재, 자갈, شن, درشت دانه, حصی, kerikil, żwir, grind, batu pecah
aggregate: >-
  aggregate, agg, aggr, ra, lwa, agregado, árido, granulat, agrégat, gesteinskörnung, zuschlag, aggregato,
  aggregati, inerti, agrega, заполнител, 骨料, 集料, 骨材, 골재, سنگدانه, رکام, kruszywo, agregat, expanded clay,
  leca, 轻骨料
fibre: fibre, fiber, fi, ppf, pva, fibra, faser, lif, elyaf, фибра, волокн, 纤维, 繊維, 섬유, الیاف
fibre.volume: vf, fibre volume, fiber volume, volume fraction
binder: >-
  binder, b, cm, cementitious, cementitious material, precursor, aglomerante, ligante, cementante, liant,
  bindemittel, legante, bağlayıcı, вяжущ, 胶凝材料, 胶材, 結合材, 결합재
activator: >-
  activator, naoh, koh, na2sio3, na2co3, na2so4, ss, sh, sodium hydroxide, sodium silicate, water glass,
  alkali, alkaline solution, ativador, activador, wasserglas, 水玻璃, 激发剂, 氢氧化钠
water_binder: >-
  w c, w b, w cm, w p, wbr, wcr, água cimento, relação a c, fator a c, relación a c, rapport e c,
  rapporto a c, e c, e l, w z, s ç oranı, в ц, водоцемент, 水灰比, 水胶比, 水膠比, 물시멘트비
fly_ash|fine_aggregate: fa
slag|fine_aggregate: s
silica_fume|fibre: sf
silica_fume|fine_aggregate: ms
other_binder|fine_aggregate: ns
aggregate|age: a
condition|age: t
unknown: graphene, 石墨烯, 防水, 疏水
fine: fine, miúdo, fino, fina, fin, fins, fein, feine, ince, мелкий, ناعم, halus, drobne
coarse: coarse, course, graúdo, grosso, grueso, gros, grob, grobe, iri, kaba, крупный, خشن, kasar, grube
lightweight: lightweight, lwa, expanded clay, leca, leve, ligero, léger, leicht, hafif, 轻骨料, 軽量, 경량
recycled: recycled, rca, rfa, frca, ra, reciclado, recyclé, rezykliert, riciclato, вторичн, 再生, 순환, بازیافتی

# Words that make a header something other than an amount
total: total, sum, soma, suma, gesamt, toplam, всего, сумма, 总, 合計, مجموع
ratio: >-
  ratio, to, factor, index, relação, fator, razão, relación, rapport, verhältnis, rapporto, oranı, oran,
  отношение, 比, 砂率, 細骨材率, 잔골재율, نسبت, نسبة
replacement: >-
  replacement, replaced, substitution, substituição, sustitución, reemplazo, ersatz, ikame, замещен, 取代率,
  替代率, 置換率, 치환율, جایگزینی
type: type, kind, class, tipo, classe, clase, typ, art, sorte, türü, tipi, тип, вид, 类型, 种类, 品种, 種類, 종류, نوع
property: >-
  gravity, sg, sp gr, sp gvt, sp gravity, blaine, surface, moisture, abrasion, crushing index, crushing value, aspect, ph, loi, purity,
  activity, yield strength, brand, supplier, material source, source material, origin, parent, solids, equivalent, oxide,
  cao, sio2, al2o3, fe2o3, mgo, so3, na2o, k2o, p2o5, mno, si al, ca si, ca al, na al, na si,
  molarity, concentration, mixing, delay, rest, umidade do,
  активность, 含泥量, 含水率, 比表面积, 比重, 压碎
property.size: >-
  size, d10, d50, d90, dmax, smax, nms, nmas, msa, dimension, tamanho, dimensão, tamaño, taille, größtkorn, größe, boyut,
  размер, крупность, 粒径, 尺寸, 寸法, 치수, اندازه, مقاس
property.length: length, lf, comprimento, longitud, longueur, länge, lunghezza, uzunlu, длина, 长度, 長さ, 길이, طول
property.diameter: diameter, dia, df, diâmetro, diamètre, durchmesser, çap, çapı, диаметр, 直径, 직경, قطر
property.height: height, width, depth, area, altura, hauteur, höhe, высота, 高度
property.fineness: >-
  fineness, fineness modulus, fm, módulo de finura, module de finesse, модуль крупности, 细度模数, 粗粒率
property.modulus: >-
  silica modulus, silicate modulus, alumina modulus, reactivity modulus, hydraulic modulus,
  activator modulus
specified: >-
  design strength, specified, target strength, target mean strength, required, nominal, grade,
  strength class, 强度等级, 设计强度, 呼び強度, марка, класс

# Conditions
age: >-
  age, ages, curing age, age of testing, age of concrete, test age, testing age, idade, edad, alter, età,
  yaş, yaşı, возраст, 龄期, 齡期, 年龄, 材齢, 材令, 재령, سن, عمر, umur, wiek, tuổi
time: >-
  time, period, duration, day, days, tempo, dias, tiempo, temps, durée, jours, zeit, dauer, tage, giorni,
  süre, süresi, gün, время, срок, сутки, 时间, 天数, 日数, 기간, زمان, مدت, مدة
curing: >-
  curing, cure, cured, cura, curado, nachbehandlung, lagerung, stagionatura, kür, тверден, 养护, 養生, 양생,
  عمل آوری, معالجة
condition: >-
  condition, exposure, environment, cycles, freeze thaw, immersion, heating, cooling, oven, steam,
  loading rate, strain rate, holding time, soaking time, co2 concentration, chloride concentration,
  ciclos, 循环, heat
condition.temperature: >-
  air temperature, temperature, temp, temperatur, sıcaklı, температур, 温度, 水温, 온도, دما, دمای, حرارة
condition.humidity: humidity, rh, umidade, humedad, humidité, feuchte, umidità, nem, влажност, 湿度, 습도, رطوبت
condition.crack: >-
  crack, fissura, fisura, grieta, fissure, riss, rissbreite, fessura, çatlak, трещин, 裂缝, ひび割れ, 균열, ترک
specimen: >-
  specimen, replicate, rep, repetition, sample, corpo de prova, cp, amostra, probeta, muestra, éprouvette,
  échantillon, probe, prüfkörper, provino, campione, numune, образец, образца, 试件, 试样, 试块, 供試体, 공시체, نمونه,
  عینة, mould, mold
shape: shape, geometry, forma, forme, form, şekil, форма, 形状, 형상, شکل
cube: cube, cubes, cubic, fcu, cubo, cúbic, würfel, küp, куб, кубик, 立方体, 立方, 입방, مکعب
cylinder: >-
  cylinder, cylindrical, cyl, fcy, cilindr, cylindre, zylinder, silindir, цилиндр, 圆柱, 円柱, 원주, استوانه,
  اسطوانة
prism: prism, призм, prizma, 棱柱, 角柱, منشور

# Bookkeeping
source: >-
  source, reference, ref, refs, study, paper, author, citation, doi, literature, publication, researcher,
  lab, laboratory, series, exp, experiment, dataset, fonte, autor, estudo, artigo, fuente, estudio, auteur,
  étude, quelle, literatur, riferimento, kaynak, источник, автор, 来源, 文献, 出典, 출처, منبع, مرجع, مصدر
identifier: >-
  id, no, nr, num, number, name, code, idx, serial, sno, sl no, sr no, designation, mark, notation, unnamed,
  fold, nº, número, nome, nombre, código, nummer, bezeichnung, codice, kodu, номер, шифр, 编号, 序号, 名称, 番号,
  번호, شماره, ردیف, رقم
mix: >-
  mix, mix design, mixes, mixture, batch, trial, run, row, traço, mistura, mezcla, mélange, formulation,
  mischung, rezeptur, miscela, karışım, состав, 配合比, 配合, 배합, طرح, خلطة
note: >-
  note, notes, comment, remark, description, operator, technician, country, warning, link, url, date, year,
  timestamp, observ, obs, descrição, fecha, ano, année, datum, jahr, bemerkung, tarih, açıklama, дата, год,
  примечан, 备注, 日期, 備考, 비고, تاریخ, توضیحات
count: number of, no of, número de, nombre de, anzahl

# Results
compressive: >-
  residual compressive, compressive, compression, comp, compr, crushing strength, fc, fck, fcm, fcu, fcy, fcj, fcs, fpc, f c, cs,
  ccs, ucs, rc, csmpa, compressão, compresión, druckfestigkeit, basınç, сжати, rсж, 抗压, 抗壓, 圧縮, 압축, فشاری,
  ضغط, انضغاط, kuat tekan, ściskanie, druksterkte
strength: >-
  residual strength, strength, strenght, strgth, strngth, str, resistance, resistência, festigkeit, resistenza, dayanım,
  mukavemet, прочност, 强度, 強度, 강도, مقاومت, مقاومة, wytrzymałość, sterkte, cường độ
other_strength: >-
  tensile, splitting, split, flexural, flexure, bending, rupture, shear, bond, ft, fct, fsp, fst, fts, sts,
  ts, fs, mor, tração, flexão, tracción, flexión, traction, zugfestigkeit, biegezug, spaltzug, trazione,
  flessione, çekme, eğilme, растяжен, изгиб, 抗拉, 抗折, 劈裂, 抗弯, 引張, 曲げ, 인장, 휨, کششی, خمشی
property.cement_strength: fce, cement grade
result: >-
  result, results, permeability, porosity, shrinkage, creep, chloride, rcpt, carbonation, sorptivity,
  resistivity, conductivity, toughness, strain, load, force, setting, bleeding, segregation, v funnel,
  l box, j ring, t50, t500, vebe, viscosity, yield stress, compaction factor, compacting factor,
  diffusion, migration, dnssm, drcm, coulomb, penetration, expansion, fracture energy, crack number,
  crack count, number of cracks, crack spacing, mass loss, weight loss, mass change, weight change, length change, healing, healed, measurements, replicates, resultado,
  porosidade, electric flux, 孔隙率, 电通量, 扩散系数, 渗透系数, 碳化深度,
  carga, charge, bruchlast, нагрузка, 荷载
result.air: >-
  air content, air, entrained air, entrapped air, air voids, void, voids, luftgehalt, luftporen, teor de ar,
  ar incorporado, aire, aria, hava, воздух, 含气量, 空気量, 공기량
result.slump: >-
  slump, flow, spread, workability, abatimento, asentamiento, revenimiento, affaissement, étalement,
  setzmaß, ausbreitmaß, abbassamento, çökme, осадка, 坍落度, 扩展度, スランプ, 슬럼프, اسلامپ, هبوط
spread: flow, spread, workability, étalement, ausbreitmaß, 扩展度  # no cone limits these
result.density: >-
  density, unit weight, specific weight, peso específico, densidade, densidad, massa específica, masse volumique, dichte, densità, yoğunluk,
  плотност, 密度, 容重, 밀도, چگالی, کثافة
result.absorption: >-
  absorption, water absorption, abs, w abs, wa, absorção, absorción, wasseraufnahme, su emme, водопоглощ,
  吸水率, 흡수율, جذب آب
result.elasticity: modulus, elastic, young, moe, ec, ecm, módulo, e modul, elastisite, упругост, 弹性模量, ヤング, 탄성
result.footprint: >-
  gwp, co2, co2e, eco2, emission, embodied, footprint, energy consumption,
  cost, price, custo, costo, coût, kosten, стоимость,
  成本, 碳排放
result.nondestructive: >-
  upv, pulse velocity, wave velocity, ultrasonic, rebound, schmidt, rn, esclerom, rebote, ultrassom, 回弹, 超声, 声速
estimate: predicted, prediction, pred, estimated, calculated, residual, previsto, прогноз, 预测
deviation: >-
  deviation, std, stdev, stddev, sd, dev, cov, cv, variance, variation, error, desvio, desviación, écart,
  abweichung, sapma, отклонен, 标准差, 変動, 標準偏差, 편차, انحراف
mean: mean, average, avg, ave, média, promedio, moyenne, mittel, ortalama, средн, 平均, 평균, میانگین, متوسط
weight: weight, mass, peso, massa, masa, masse, poids, gewicht, ağırlık, масса, вес, 重量, 质量, 質量, 중량, وزن
bound: lower, upper
target: target, y, output, response, outcome, label
concrete: >-
  concrete, mortar, paste, geopolymer, uhpc, uhpfrc, hpc, scc, rac, frc, sfrc, concreto, betão, argamassa,
  hormigón, beton, calcestruzzo, бетон, 混凝土, 砂浆, コンクリート, 콘크리트, بتن, خرسانة

# Words that change nothing. Some are here so that "cement" is not found inside them.
neutral.amount: >-
  amount, quantity, qty, dosage, dose, addition, consumo, quantidade, cantidad, menge, miktarı, расход, 用量, 掺量
neutral: >-
  content, wt, volume, vol, proportion, fraction, component, of, the,
  in, at, by, and, per, for, value, test, testing, actual, measured, experimental, observed, natural,
  normal, ordinary, river, crushed, manufactured, ground, granulated, steel, polypropylene, pp, basalt,
  glass, free, effective, eff, net, added, extra, additional, other, dry, ssd, max, maximum, min, chemical,
  agent, material, reinforcement, reinforced, placement, displacement, enhancement, class c, class f,
  type i, type ii, type iii, type v, teor, volante, alto forno, de, do, da, del, la, à,
  aos, en, contenido, teneur, gehalt, содержание, на, при, 含量, 量,
  単位, 단위, 량, مقدار
