# Writes fits to synthetic data into the folder given, each with R's predictions for new rows.
suppressMessages({library(caret); library(randomForest); library(gbm); library(earth); library(kernlab)})
setwd(commandArgs(TRUE))
set.seed(1)

synthetic <- function(n) {
  d <- data.frame(
    a = rnorm(n), b = runif(n, 1, 3), `ü c` = round(rnorm(n), 1), k = sample(c(4, 6, 8), n, TRUE),
    f = factor(sample(c("w", "u", "v"), n, TRUE), c("w", "unused", "u", "v")),
    o = ordered(sample(c("lo", "mid", "hi"), n, TRUE), c("lo", "mid", "hi")),
    l = runif(n) > 0.5, s = sample(c("q", "P"), n, TRUE),
    many = factor(sample(rep_len(sprintf("m%02d", 1:70), n))), check.names = FALSE
  )
  d$y <- 20 + 2 * d$a * d$b + abs(d$`ü c`) + as.integer(d$f) + as.integer(d$o) + 2 * d$l +
    as.integer(d$many) %% 2 * 3 + rnorm(n)
  d
}
everything <- synthetic(150)
new <- synthetic(80)
d <- everything[names(everything) != "many"]
numbers <- c("a", "b", "ü c", "k")
mixed <- c(numbers, "f", "o")
holed <- d
holed$a[c(3, 9)] <- NA
holed$f[5] <- NA
new_holed <- new
new_holed$a[2] <- NA
new_holed$f[4] <- NA

keep <- function(name, fit, rows = new, ...) {
  printed <- if (inherits(fit, "train")) capture.output(print(fit))
  importance <- if (inherits(fit, "train") && fit$method %in% c("lm", "rf", "gbm", "earth")) {
    varImp(fit, scale = FALSE)$importance
  }
  saveRDS(fit, paste0(name, ".rds"))
  predictions <- as.vector(predict(fit, rows, ...))
  saveRDS(list(rows = rows, predictions = predictions, printed = printed, importance = importance),
          paste0(name, ".expected"))
}
refuse <- function(name, fit) saveRDS(fit, paste0(name, ".rds"))
columns <- function(table, names) as.matrix(table[names])

keep("lm", lm(y ~ ., d))
keep("lm-terms", lm(log2(y) ~ a * f + I(b^2 - 1 / b) + log(b):o + factor(k) + l:s + I(-a^-2), d))
keep("lm-no-intercept", lm(y ~ 0 + f + o + a, d, weights = b))
keep("lm-aliased", lm(y ~ a + I(2 * a) + b, d, model = FALSE))
keep("lm-built", lm(eval(bquote(y ~ I(.(quote(a + b)) * k) + I(.(-2)^k) + I(a - .(quote(b - k))))), d))
keep("lm-swapped-contrasts", lm(y ~ f + o, d, contrasts = list(f = "contr.poly", o = "contr.treatment")))
keep("lm-removed", lm(y ~ . - b, holed))
keep("rf", randomForest(y ~ a + b + f + l + a:k, d, ntree = 20, importance = TRUE, nodesize = 3))
keep("rf-xy", randomForest(d[mixed], d$y, ntree = 20, corr.bias = TRUE))
keep("rf-unnamed", randomForest(unname(columns(d, numbers)), d$y, ntree = 5, maxnodes = 4), unname(columns(new, numbers)))
keep("rf-combined", randomForest::combine(randomForest(d[mixed], d$y, ntree = 3), randomForest(d[mixed], d$y, ntree = 4, nodesize = 30)))
keep("gbm", gbm(y ~ a + log(b) + `ü c` + f + o, "gaussian", holed, n.trees = 40, interaction.depth = 4), new_holed)
keep("gbm-many-levels", gbm(y ~ many + a, "laplace", everything, n.trees = 20, interaction.depth = 2))
keep("gbm-stopped", gbm(y ~ a + b + k, "gaussian", d, n.trees = 200, shrinkage = 0.5, train.fraction = 0.7))
keep("gbm-xy", gbm.fit(d[mixed], d$y, distribution = "gaussian", n.trees = 20, shrinkage = 0.2, verbose = FALSE), new[mixed], n.trees = 20)
keep("earth", earth(y ~ ., d, degree = 2))
keep("earth-xy", earth(d[c(numbers, "l")], d$y, degree = 3, nprune = 6, linpreds = 2), new[c(numbers, "l")])
keep("earth-weighted", earth(y ~ a + sqrt(b), d, weights = k, pmethod = "none"))
keep("ksvm", ksvm(y ~ a + f + `ü c` + l + a:b, d))
keep("ksvm-polynomial", ksvm(columns(d, numbers), d$y, kernel = "polydot", kpar = list(degree = 3, scale = 0.2, offset = 2)), unname(columns(new, numbers)))
keep("ksvm-linear", ksvm(y ~ a + b, d, kernel = "vanilladot", kpar = list(), scaled = FALSE))
keep("ksvm-nu", ksvm(y ~ a + b + k, d, type = "nu-svr", scaled = c(TRUE, FALSE, TRUE)))
keep("ksvm-bound", ksvm(y ~ a + b, d, type = "eps-bsvr"))

cv <- function(...) trainControl("cv", 2, ...)
boosts <- expand.grid(n.trees = c(10, 30), interaction.depth = 2, shrinkage = 0.1, n.minobsinnode = 5)
keep("train-lm", train(y ~ . + a:f, d, "lm", trControl = cv(savePredictions = TRUE)))
keep("train-lm-xy", train(d[c(mixed, "l")], d$y, "lm", weights = d$b, tuneGrid = data.frame(intercept = FALSE), trControl = trainControl("boot", 3)))
keep("train-omitted", train(log(y) ~ a + f, holed, "lm", na.action = na.omit, trControl = trainControl("repeatedcv", 2, 2)))
keep("train-bounded", train(y ~ I(a^5) + b, d, "lm", trControl = cv(predictionBounds = c(TRUE, TRUE))), transform(new, a = 3 * a))
keep("train-bounded-above", train(y ~ a, d, "lm", trControl = trainControl("none", predictionBounds = c(NA, 28))))
keep("train-no-data", train(d[mixed], d$y, "rf", ntree = 5, trControl = cv(returnData = FALSE, savePredictions = "final")))
keep("train-subset", train(y ~ a + b, d, "lm", subset = k > 4, trControl = cv()))
keep("train-slices", train(y ~ a + b, d, "lm", trControl = trainControl("timeslice", initialWindow = 140, horizon = 5)))
keep("train-optimism", train(y ~ a + b, d, "lm", trControl = trainControl("optimism_boot", 2)))
keep("train-rf", train(y ~ ., d, "rf", ntree = 10, importance = TRUE, trControl = trainControl("oob")))
keep("train-parRF", train(d[mixed], d$y, "parRF", ntree = 10, trControl = cv()))
keep("train-gbm", train(y ~ ., d, "gbm", verbose = FALSE, tuneGrid = boosts, trControl = cv(selectionFunction = "oneSE")))
keep("train-gbm-xy", train(holed[mixed], d$y, "gbm", verbose = FALSE, tuneGrid = boosts, trControl = cv()), new_holed[mixed])
keep("train-earth", train(y ~ ., d, "earth", trControl = trainControl("LGOCV", 2)))
keep("train-earth-xy", train(d[mixed], d$y, "earth", trControl = cv()), new[mixed])
keep("train-svmRadial", train(y ~ ., d, "svmRadial", trControl = cv()))
keep("train-svmPoly", train(columns(d, numbers), d$y, "svmPoly", tuneLength = 1, trControl = cv()), columns(new, numbers))
keep("train-scaled", train(y ~ ., d, "svmLinear", preProcess = c("zv", "center", "scale"), trControl = cv()))
keep("train-components", train(d[mixed], d$y, "rf", ntree = 5, preProcess = "pca", trControl = cv()), new[mixed])
keep("train-powers", train(y ~ a + b + `ü c`, d, "lm", preProcess = c("YeoJohnson", "range"), trControl = cv()))
keep("train-imputed", train(y ~ a + b + `ü c`, holed, "lm", preProcess = "knnImpute", na.action = na.pass, trControl = cv()), new_holed, na.action = na.pass)

# A stand-in for what caret wrote before version 6: fewer parts, dotted tuning and expanded rows.
early <- train(y ~ a + f, d, "rf", ntree = 5, trControl = cv())
keep("train-early", early)
early[c("modelInfo", "ptype", "yLimits")] <- NULL
early$control[c("indexOut", "seeds", "search", "predictionBounds")] <- NULL
early$control$repeats <- 1
early$control$savePredictions <- FALSE
names(early$bestTune) <- ".mtry"
early$trainingData <- data.frame(model.matrix(~ a + f, d)[, -1], .outcome = d$y)
saveRDS(early, "train-early.rds")

classes <- droplevels(d$f)
refuse("poly", lm(y ~ poly(a, 2), d))
refuse("splines", lm(y ~ splines::ns(a, 2), d))
refuse("comparison", lm(y ~ I(a > 0), d))
refuse("log-base", lm(y ~ log(b, 2), d))
refuse("offset-term", lm(y ~ a + offset(b), d))
refuse("offset-argument", lm(y ~ a, d, offset = b))
refuse("sum-contrasts", train(y ~ o, d, "lm", contrasts = list(o = "contr.sum"), trControl = cv()))
refuse("own-contrasts", lm(y ~ o, d, contrasts = list(o = contr.treatment(3, base = 2))))
refuse("matrix", lm(d$y ~ m, list(m = columns(d, numbers))))
refuse("two-responses", lm(cbind(y, b) ~ a, d))
refuse("rf-classes", randomForest(d[numbers], classes, ntree = 2))
refuse("rf-no-trees", randomForest(d[numbers], d$y, ntree = 2, keep.forest = FALSE))
refuse("rf-ordered", randomForest(y ~ a + o, d, ntree = 2))
refuse("gbm-poisson", gbm(k ~ a + b, "poisson", d, n.trees = 2))
refuse("earth-glm", earth(l ~ a, d, glm = list(family = binomial)))
refuse("earth-factors", earth(d[mixed], d$y))
refuse("ksvm-classes", ksvm(columns(d, numbers), classes))
refuse("ksvm-laplace", ksvm(y ~ a, d, kernel = "laplacedot"))
refuse("ksvm-two-factors", ksvm(y ~ f + s, d))
refuse("train-classes", train(d[numbers], classes, "rf", ntree = 2, trControl = cv()))
refuse("train-text", train(d[c("a", "s")], d$y, "rf", ntree = 2, trControl = cv()))
refuse("train-custom", train(y ~ a, d, getModelInfo("lm", regex = FALSE)[[1]], trControl = cv()))

vectors <- list(
  sequence = 3:7, falling = as.numeric(2:-1), deferred = as.character(c(1e5, 0.1 + 0.2, NA, NaN, -Inf)),
  sorted = sort(c(3, 1, 2)), gaps = c(1L, NA), flags = c(TRUE, NA), named = c(x = 1.5, y = NA),
  text = c("é", iconv("é", "UTF-8", "latin1"), NA), grid = matrix(1:6, 2), cube = array(1:8, c(2, 2, 2)),
  labelled = matrix(1:2, 1, dimnames = list("r", c("p", "q"))), imaginary = 1 + 2i, bytes = as.raw(255),
  day = as.Date("2020-02-29"), nothing = NULL, nested = list(1, list(a = "b")), table = holed[c(5, 9, 1), ],
  cars = data.frame(n = 1:2, m = I(matrix(1:4, 2)), row.names = c("one", "two")),
  compiled = compiler::cmpfun(function(x, ...) { for (i in x) if (i) g <- function() x[[i]] + 1; g }),
  place = list2env(list(f = sum)), pointer = new("externalptr"), namespace = asNamespace("stats"),
  call = y ~ x, s4 = getClass("numeric"), last = "end"
)
vectors$place$self <- vectors$place
delayedAssign("promise", stop("evaluated"), assign.env = vectors$place)
for (version in 2:3) for (compress in list(FALSE, "gzip", "bzip2", "xz")) {
  save(list = names(vectors), envir = list2env(vectors), version = version, compress = compress,
       file = paste0("vectors-", version, "-", compress, ".RData"))
}
saveRDS(1, "text.rds", ascii = TRUE)
first <- lm(y ~ a, d)
fits <- list(second = lm(y ~ b, d), 1)
save(first, d, file = "one.RData")
save(first, fits, file = "two.RData")
wide <- as.data.frame(matrix(rnorm(3 * 1500), 3))
keep("lm-wide", lm(V1 ~ ., wide), wide)
