# A table with no address ships in bundled/.
- name: hpc
  file: hpc.csv
  description: 1,030 compressive strengths of high-performance concrete, from 1 to 365 days
  licence: CC BY 4.0
  credit: I-Cheng Yeh (1998), Concrete Compressive Strength, UCI Machine Learning Repository
  sha256: 00ae233bb2e072df1d2508c1c15cd61ef0626409be6cfbd2c2752414f22c42c3
- name: sfrc-verification
  file: sfrc-verification.csv
  description: 20 laboratory mixes, 18 with steel fibres, and the predictions published for them
  licence: CC BY 4.0
  credit: Abbas and Khan (2023), Tables 9 and 10
  sha256: f96baaeef6f15fe5977e05072968aeca9b42fd03276ed1bcf1be2d82c7b29e93
- name: boxcrete
  file: boxcrete.csv
  description: 709 strengths of mortar and concrete in psi, with slump and global warming potential
  licence: MIT
  credit: BOxCrete, github.com/facebookresearch/SustainableConcrete
  address: https://raw.githubusercontent.com/facebookresearch/SustainableConcrete/766127666a1bcb55efcfa4e0f63719009a32db93/data/boxcrete_data.csv
  sha256: a0b16dfe064068e6d13195805d942a86e8999a7e5ef715b3be8230b1228f8770
- name: sfrc
  file: sfrc.csv
  description: 431 strengths of steel-fibre concrete; the 20 rows with water 157.5 are the verification mixes
  licence: research reference only
  credit: github.com/xincheng017/SFRC-Strength-Predictor
  address: https://raw.githubusercontent.com/xincheng017/SFRC-Strength-Predictor/4d60a0b0350b5d0d94bead62c43f1fc2b2f0f7a2/data/CS_dataset_n431.csv
  sha256: 8b2e0dcd5dab25fb3a879a917124ae62213b845cb52ac5264e9d1e7f23df027b
- name: uhpc
  file: uhpc.csv
  description: 810 compressive strengths of ultra-high-performance concrete
  licence: CC BY 4.0
  credit: Kashem et al. (2023), Mendeley Data 85r7bh4zsz
  address: https://raw.githubusercontent.com/KRFlowers/uhpc-concrete-strength-prediction/4880cef48992e61a65a9311cda999109e2f1cdab/data/raw/uhpc_dataset.csv
  sha256: 17b6020b6ceed4a8831a49ff07f0ef0ee641cbfa3801ac057eabbf2f64455541
- name: self-healing
  file: self-healing.xlsx
  description: 37 cracks in bacterial concrete, 26 of which healed; values are rescaled, and -1 means missing
  licence: AGPL-3.0
  credit: github.com/rstefaniufmt/cementML
  address: https://raw.githubusercontent.com/rstefaniufmt/cementML/23359dc5819f48af3c1cf258393cadc97283511c/dados_limpos_cls.xlsx
  sha256: 1f9f45b9a86d3512fe042e860812e270a4b5e16037d5d16c2e196accf2eb02d2
