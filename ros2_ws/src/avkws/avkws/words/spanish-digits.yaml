# The ten Spanish digits.
format: 1
language: es
keywords: [cero, uno, dos, tres, cuatro, cinco, seis, siete, ocho, nueve]
