# Synthetic rows for the other scripts in this folder, which the test puts after this one.
library(caret)
set.seed(5)
soil <- data.frame(depth = runif(90, 1, 20), water = rnorm(90, 30, 5), blows = runif(90, 2, 40))
soil$kind <- factor(sample(c("clay", "silt", "sand"), 90, replace = TRUE))
soil$Cu <- 10 + 3 * soil$blows + soil$depth^1.2 - soil$water / 3 + rnorm(90, 0, 4)
rows <- createDataPartition(soil$Cu, p = 0.8, list = FALSE)
known <- soil[rows, ]
new <- soil[-rows, ]
holed <- soil
holed$water[c(2, 9)] <- NA
x <- known[, 1:3]
y <- known$Cu
