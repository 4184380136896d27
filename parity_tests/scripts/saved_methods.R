# Saves synthetic data, fits of many kinds, and R's predictions from each, in the folder given.
suppressMessages({
  library(caret)
  library(caretEnsemble)
})
arguments <- commandArgs(TRUE)
source(arguments[2])
setwd(arguments[1])
set.seed(1)

rows <- function(n, reach) {
  a <- runif(n, 1, 1 + 3 * reach)
  d <- data.frame(
    a = a, x1 = rnorm(n, sd = reach), skewed = exp(rnorm(n, sd = reach / 2)), twin = a + runif(n) / 9,
    soil = factor(sample(c("silt", "soft clay", "sand-2"), n, TRUE), c("silt", "soft clay", "sand-2")),
    grade = ordered(sample(c("low", "mid", "high"), n, TRUE), c("low", "mid", "high"))
  )
  d$out <- 30 + d$a^2 + 4 * d$x1 * (d$soil != "soft clay") + 3 * d$skewed * (d$grade > "low") + rnorm(n)
  d
}
holed <- function(d, columns) {
  for (name in columns) d[sample(nrow(d), nrow(d) %/% 8), name] <- NA
  d
}
numbers <- c("a", "x1", "skewed", "twin")
everything <- c(numbers, "soil", "grade")
d <- rows(150, 1)
gappy <- holed(d, everything)
new <- rows(80, 2)
new_gappy <- holed(new, everything)
number_gaps <- holed(new, numbers[-1])

keep <- function(name, model, data = new, expected = predict(model, data)) {
  saveRDS(model, paste0(name, ".rds"), compress = FALSE)
  saveRDS(list(data = data, expected = expected), paste0(name, ".expected"))
}
refused <- function(name, model) saveRDS(model, paste0("refused-", name, ".rds"), compress = FALSE)

# Preprocessing
flat <- function(d) cbind(d[1:2], constant = 1, rare = c(2, rep(1, nrow(d) - 1)), d[3:6])
prepared <- function(name, steps, ..., training = flat(holed(d, numbers)), data = flat(number_gaps)) {
  keep(paste0("steps-", name), preProcess(training, steps, ...), data)
}
for (step in c("zv", "nzv", "BoxCox", "YeoJohnson", "center", "scale", "medianImpute")) prepared(step, step)
for (step in c("corr", "knnImpute", "pca", "spatialSign")) prepared(step, c("nzv", step))
prepared("range", "range", rangeBounds = c(-1, 2))
prepared("median-of-neighbours", c("nzv", "range", "knnImpute"), k = 3, knnSummary = median)
prepared("one-component", c("nzv", "pca"), pcaComp = 1)
prepared("all", c("nzv", "corr", "YeoJohnson", "knnImpute", "pca", "spatialSign"))
prepared("by-column", list(center = c("twin", "a"), BoxCox = "skewed", scale = "x1"))
prepared("matrix", c("BoxCox", "knnImpute"), training = as.matrix(d[numbers]), data = as.matrix(number_gaps[numbers]))
refused("expoTrans", preProcess(d[numbers], "expoTrans"))
refused("knnSummary", preProcess(d[numbers], "knnImpute", knnSummary = function(x, ...) max(x, ...)))

# Every method, by formula and by x and y
tunings <- list(
  knn = list(k = 4), glm = list(parameter = "none"), glmnet = list(alpha = 0.5, lambda = 0.07),
  ridge = list(lambda = 0.1), lasso = list(fraction = 0.6), enet = list(lambda = 0.1, fraction = 0.45),
  pls = list(ncomp = 3), pcr = list(ncomp = 3), rpart = list(cp = 0.002), rpart2 = list(maxdepth = 4),
  treebag = list(parameter = "none"), nnet = list(size = 3, decay = 0.1),
  avNNet = list(size = 2, decay = 0.1, bag = TRUE), cubist = list(committees = 3, neighbors = 3),
  xgbTree = list(
    nrounds = 9, max_depth = 3, eta = 0.3, gamma = 0, colsample_bytree = 0.8, min_child_weight = 1, subsample = 0.8
  ),
  xgbLinear = list(nrounds = 7, lambda = 0.1, alpha = 0.1, eta = 0.3)
)
networks <- list(linout = TRUE, trace = FALSE)
extras <- list(
  nnet = networks, avNNet = networks, treebag = list(nbagg = 4), xgbTree = list(nthread = 1), xgbLinear = list(nthread = 1)
)
fitted_by <- function(name, ...) {
  settings <- list(
    method = if (startsWith(name, "xgb")) working_method(name) else name,
    tuneGrid = as.data.frame(tunings[[name]]), trControl = trainControl("none")
  )
  fit <- do.call(train, c(list(...), settings, extras[[name]]))
  fit$method <- name # as caret's own method saves it, on an xgboost that it works with
  fit
}
takes_gaps <- c("rpart", "rpart2", "treebag", "cubist", "xgbTree", "xgbLinear")
takes_factors <- c("glm", "pls", "pcr", "rpart", "rpart2", "treebag", "nnet", "avNNet", "cubist")
for (name in names(tunings)) {
  formula <- if (name == "cubist") out ~ . else out ~ . + a:x1 # Cubist fails on a colon
  keep(paste0(name, "-formula"), fitted_by(name, formula, data = d))
  columns <- if (name %in% takes_factors) everything else numbers
  has_gaps <- name %in% takes_gaps
  fit <- fitted_by(name, x = (if (has_gaps) gappy else d)[columns], y = d$out)
  keep(paste0(name, "-xy"), fit, (if (has_gaps) new_gappy else new)[columns])
  steps <- c("nzv", "YeoJohnson", "knnImpute", "pca")
  fit <- fitted_by(name, x = flat(d)[1:6], y = d$out, preProcess = c(steps, if (name != "glm") "spatialSign"))
  keep(paste0(name, "-prepared"), fit, flat(number_gaps)[1:6])
  # Here, since caret's varImp stumbles over factors and quoted names.
  if (name %in% c("glm", "glmnet", "pls", "rpart", "treebag", "nnet", "cubist")) {
    saveRDS(varImp(fit, scale = FALSE)$importance$Overall, paste0(name, ".importance"))
  }
}
flagged <- function(d) cbind(d[c("soil", "twin")], flag = d$x1 > 0, d[c("grade", "a")])
for (name in c("glm", "rpart", "nnet")) {
  keep(paste0(name, "-mixed"), fitted_by(name, x = flagged(d), y = d$out, preProcess = c("BoxCox", "center")), flagged(new))
}
keep("glmnet-mixed", fitted_by("glmnet", x = flagged(d)[c(2, 3, 5)], y = d$out), flagged(new)[c(2, 3, 5)])
keep("pls-mixed", fitted_by("pls", out ~ ., data = d, preProcess = c("corr", "scale")))
# As early versions of caret saved a fit with returnData = FALSE.
fit <- fitted_by("avNNet", x = d[numbers], y = d$out, preProcess = c("BoxCox", "center", "scale"))
fit[c("trainingData", "ptype")] <- NULL
keep("avNNet-no-data", fit, new[numbers])
refused("knn-factor", fitted_by("knn", x = data.frame(a = d$a, f = factor(round(d$a))), y = d$out))
refused("poisson-glmnet", fitted_by("glmnet", out ~ ., data = d, family = "poisson"))

# Fits outside train
bare <- function(name, ...) keep(paste0("bare-", name), ...)
x <- as.matrix(d[numbers])
new_x <- as.matrix(new[numbers])
bare("knnreg", knnreg(out ~ log(a) + soil * x1, d, k = 3))
bare("knnreg-matrix", knnreg(x, d$out), new_x)
fit <- glm(out ~ log(a) + soil * x1 + grade + I(2 * x1), Gamma("log"), d, weights = twin)
bare("glm", fit, expected = suppressWarnings(predict(fit, new, type = "response")))
saveRDS(coef(summary(fit)), "bare-glm.summary")
bare("glm-absent-level", glm(out ~ a + soil - 1, data = d[d$soil != "silt", ]), new[new$soil != "silt", ])
fit <- glmnet::glmnet(x, d$out)
bare("glmnet", fit, new_x, predict(fit, new_x, s = 0))
bare("cv.glmnet", glmnet::cv.glmnet(x, d$out, nfolds = 3), new_x)
fit <- pls::plsr(out ~ ., 4, data = d, scale = TRUE)
bare("plsr", fit, expected = drop(predict(fit, new, ncomp = 4)))
fit <- pls::pcr(out ~ ., 2, data = d, center = FALSE)
bare("pcr", fit, expected = drop(predict(fit, new, ncomp = 2)))
for (use in 0:2) bare(paste0("rpart-", use), rpart::rpart(out ~ ., gappy, usesurrogate = use, cp = 0, minsplit = 6), new_gappy)
bare("stump", rpart::rpart(out ~ ., d, maxdepth = 1))
fit <- rpart::rpart(out ~ ., d, cp = 1)
bare("root", fit, expected = rep(fit$frame$yval, nrow(new)))
bare("bagging", ipred::bagging(out ~ ., d, nbagg = 3), new_gappy)
bare("nnet", nnet::nnet(out ~ log(a) + soil + grade, d, size = 2, skip = TRUE, linout = TRUE, trace = FALSE))
bare("nnet-matrix", nnet::nnet(x, d$out / 100, size = 2, trace = FALSE), new_x)
bare("nnet-no-units", nnet::nnet(x, d$out, size = 0, skip = TRUE, linout = TRUE, trace = FALSE), new_x)
bare("avNNet", avNNet(out ~ ., d, size = 2, repeats = 2, linout = TRUE, trace = FALSE))
bare("avNNet-matrix", avNNet(x, d$out, size = 2, repeats = 2, linout = TRUE, trace = FALSE), new_x)
many <- holed(rows(600, 1), everything)
bare("cubist", Cubist::cubist(many[everything], many$out, 5), new_gappy)
bare("cubist-sample", Cubist::cubist(many[everything], many$out, 2, Cubist::cubistControl(sample = 70)), new_gappy)
boosted <- function(..., nrounds = 30, stop_after = NULL) {
  parts <- lapply(list(1:100, 101:150), function(i) xgboost::xgb.DMatrix(x[i, ], label = d$out[i]))
  xgboost::xgb.train(
    list(nthread = 1, ...), parts[[1]], nrounds, list(test = parts[[2]]), verbose = 0, early_stopping_rounds = stop_after
  )
}
bare("booster", boosted(objective = "reg:gamma"), as.matrix(new_gappy[numbers]))
bare("booster-stopped", boosted(eta = 1, stop_after = 3), new_x)
refused("gblinear", boosted(booster = "gblinear"))
refused("binomial", glm(out > 40 ~ a, binomial, d))
refused("glm-offset", glm(out ~ a, data = d, offset = x1))
refused("glm-contrasts", glm(out ~ soil, data = d, contrasts = list(soil = "contr.sum")))
refused("two-targets", pls::plsr(cbind(out, twin) ~ a + x1, data = d))
refused("class-tree", rpart::rpart(soil ~ a, d))
refused("class-network", nnet::nnet(soil ~ a, d, size = 1, trace = FALSE))
refused("cubist-weights", Cubist::cubist(d[numbers], d$out, weights = d$a))

# Ensembles
folds <- trainControl("cv", index = createFolds(d$out, 3, returnTrain = TRUE), savePredictions = "final")
members <- caretList(out ~ ., d, trControl = folds, methodList = c("glm", "rpart", "knn"))
keep("list", members, expected = as.data.frame(predict(members, new)))
for (name in c("stack", "ensemble")) {
  fit <- if (name == "stack") caretStack(members, method = "glm", trControl = folds) else caretEnsemble(members)
  keep(name, fit, expected = predict(fit, new)[[1]])
}
