# preProcess and its helpers, in the ways that scripts call them. `soil` is synthetic; the rest is R's own data.
library(caret)

set.seed(8)
n <- 60
soil <- data.frame(
  depth = rlnorm(n), blows = rpois(n, 6) + 1, heave = rnorm(n)^3, rare = c(1, rep(0, n - 1)), flat = 2,
  kind = factor(sample(c("silt", "clay", "sand"), n, TRUE), c("silt", "clay", "sand")),
  grade = factor(sample(c("low", "mid", "high"), n, TRUE), c("low", "mid", "high"), ordered = TRUE),
  site = sample(c("north", "south"), n, TRUE), wet = runif(n) > 0.5
)
soil$stress <- 18 * soil$depth + rnorm(n)
holed <- soil
holed$blows[c(3, 20, 55)] <- NA
holed$depth[c(7, 20, 58)] <- NA
holed$kind[11] <- NA
cars <- as.matrix(mtcars)

predict(preProcess(soil[1:45, ]), soil[46:60, ])
predict(preProcess(cars, "range", rangeBounds = c(-1, 1)), cars)
predict(preProcess(soil, "zv"), soil)
predict(preProcess(soil, c("scale", "corr", "nzv")), soil[rev(names(soil))])
predict(preProcess(mtcars, c("nzv", "corr"), freqCut = 1.3, uniqueCut = 20, cutoff = 0.75), mtcars)
predict(preProcess(soil, "BoxCox"), soil)
predict(preProcess(cars, c("BoxCox", "center"), fudge = 0.35, numUnique = 7), cars)
predict(preProcess(holed, "YeoJohnson"), holed)
predict(preProcess(iris, "pca"), iris)
predict(preProcess(mtcars, c("YeoJohnson", "pca"), thresh = 0.8), mtcars[1, ])
predict(preProcess(cars, c("range", "pca"), pcaComp = 1), cars)
predict(preProcess(iris, "spatialSign"), iris)
predict(preProcess(iris, c("pca", "spatialSign")), iris)
predict(preProcess(airquality, "medianImpute"), airquality)
predict(preProcess(airquality, c("medianImpute", "pca")), airquality)
predict(preProcess(airquality, "knnImpute"), airquality)
filler <- preProcess(holed[1:45, ], method = c("nzv", "range", "knnImpute"), k = 3)
predict(filler, newdata = holed[46:60, ])

predict(dummyVars(~., soil), soil)
predict(dummyVars(" ~ .", data = holed, fullRank = TRUE), newdata = holed)
predict(dummyVars(stress ~ ., soil, sep = "_"), soil[1:20, ])
predict(dummyVars(~ kind * depth + log(blows), soil, levelsOnly = TRUE), soil)
predict(dummyVars(~ grade + kind - 1, soil, sep = NULL), soil)
predict(dummyVars(breaks ~ wool:tension, warpbreaks), warpbreaks)
predict(dummyVars(mpg ~ factor(cyl) + wt, mtcars), mtcars)

nearZeroVar(soil)
nearZeroVar(holed, saveMetrics = TRUE)
nearZeroVar(cars, freqCut = 1.3, uniqueCut = 20, names = TRUE)
nearZeroVar(soil$rare)
nearZeroVar(iris)

findCorrelation(cor(mtcars))
findCorrelation(cor(mtcars), cutoff = 0.7, names = TRUE)
findCorrelation(cor(mtcars), 0.7, exact = FALSE)
findCorrelation(cor(airquality, use = "pairwise.complete.obs"), 0.99)
findCorrelation(cor(matrix(rnorm(20 * 105), 20)), 0.6)

findLinearCombos(cbind(1, model.matrix(~ kind - 1, soil), soil$depth, 2 * soil$depth - 1))
findLinearCombos(mtcars)
findLinearCombos(mtcars[1:5, ])
