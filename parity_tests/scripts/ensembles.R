# Lists, ensembles, stacks and resamples, in the ways that scripts make them. `soil` is synthetic.
library(caret)
library(caretEnsemble)

set.seed(5)
n <- 70
soil <- data.frame(depth = runif(n, 1, 20), blows = rpois(n, 12), kind = factor(sample(c("silt", "clay", "sand"), n, TRUE)))
soil$strength <- 4 * soil$blows + 20 * sin(soil$depth / 3) + 9 * (soil$kind == "clay") + rnorm(n, sd = 5)
known <- soil[1:50, ]
fresh <- soil[51:70, ]

# The default control: five folds that the members share.
models <- caretList(strength ~ ., data = known, methodList = "lm", tuneList = list(
  forest = caretModelSpec("rf", ntree = 20, tuneLength = 2),
  caretModelSpec("earth", tuneGrid = data.frame(degree = 1, nprune = c(3, 6)))
))
predict(models)
predict(models, fresh)

greedy <- caretEnsemble(models)
predict(greedy)
predict(greedy, fresh)
predict(caretEnsemble(models, tuneLength = 2, metric = "MAE", trControl = trainControl("cv", 3)), fresh)

linear <- caretStack(models, method = "lm")
predict(linear, newdata = fresh)
predict(caretStack(models, ntree = 10, tuneGrid = data.frame(mtry = 1)), fresh)
predict(caretStack(models, new_X = fresh, new_y = fresh$strength, method = "lm"), known)

scores <- resamples(models)
summary(scores)
summary(diff(scores))
diff(scores, models = c("lm", "forest"), metric = "RMSE", confLevel = 0.9)
diff(scores, adjustment = "holm")

# Shared bootstrap samples, which hold some rows out twice and others never. One method comes twice.
cars <- mtcars[c("wt", "hp", "qsec")]
shared <- trainControl("boot", number = 4, index = createResample(mtcars$mpg, 4))
models <- caretList(cars, mtcars$mpg, trControl = shared, metric = "MAE", methodList = "lm", tuneList = list(
  caretModelSpec("rf", ntree = 10, tuneGrid = data.frame(mtry = 1)),
  caretModelSpec("rf", ntree = 15, nodesize = 2, preProcess = "center", tuneGrid = data.frame(mtry = 2))
))
predict(caretEnsemble(models), cars)

# With no index, each member draws its own folds.
repeated <- trainControl("repeatedcv", number = 2, repeats = 2)
models <- caretList(mpg ~ wt + hp, mtcars, trControl = repeated, methodList = c("lm", "earth"), tuneLength = 1, trim = FALSE)
predict(caretStack(models, method = "lm", trControl = trainControl("none")), mtcars)

# Fits from the same seed share their resamples.
every <- trainControl("cv", number = 4, returnResamp = "all")
set.seed(8)
first <- train(mpg ~ wt, mtcars, method = "lm", trControl = every)
set.seed(8)
second <- train(mpg ~ ., mtcars, method = "earth", tuneLength = 2, trControl = every)
summary(diff(resamples(list(first, second)), adjustment = "none"))

# The usual members and stackers.
houses <- MASS::Boston[seq(1, 506, 4), c("rm", "lstat", "crim", "dis", "medv")]
models <- caretList(medv ~ ., houses, methodList = c("glmnet", "knn", "rpart"), tuneLength = 2)
summary(diff(resamples(models), adjustment = "BH"))
predict(caretStack(models, method = "glm"), houses)
predict(caretStack(models, method = "glmnet", tuneLength = 2), houses)
predict(caretStack(models, method = "rpart", tuneLength = 2), houses)

slices <- trainControl("timeslice", initialWindow = 80, horizon = 15, skip = 14)
models <- caretList(medv ~ ., houses, methodList = c("glm", "knn"), trControl = slices)
resamples(models)
predict(caretEnsemble(models, trControl = trainControl("boot632", 2, savePredictions = "final")))
